import { useOverview } from "../api/queries";
import { shortenHome } from "../text/format";

/** Writes paths with `~` for the user's home. */
export function useShortPath() {
  const home = useOverview("user_home").data;
  return (path: string) => shortenHome(path, home);
}

export function Path({ path }: { path: string }) {
  return (
    <span className="clip small faint selectable path" title={path}>
      {useShortPath()(path)}
    </span>
  );
}
