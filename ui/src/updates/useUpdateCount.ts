import { useRead } from "../api/queries";

/** From sources and from teams. */
export function useUpdateCount() {
  const ofSources = useRead("overview", {}).data?.updates ?? 0;
  return ofSources + (useRead("team_updates", {}).data?.updates.length ?? 0);
}
