import { useOverview, useRead } from "../api/queries";

/** From sources and from teams. */
export function useUpdateCount() {
  const ofSources = useOverview("updates").data ?? 0;
  return ofSources + (useRead("team_updates", {}).data?.updates.length ?? 0);
}
