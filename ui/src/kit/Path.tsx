import { useRead } from "../api/queries";
import { shortenHome } from "../text/format";

/** Writes paths with `~` for the user's home. */
export function useShortPath() {
  const home = useRead("overview", {}).data?.user_home;
  return (path: string) => shortenHome(path, home);
}

export function Path({ path }: { path: string }) {
  return (
    <span className="clip small faint selectable path" title={path}>
      {useShortPath()(path)}
    </span>
  );
}
