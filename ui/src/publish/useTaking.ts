import { useState } from "react";
import type { FileToPublish, FolderToPublish, PublishPreview } from "../api/bindings";
import { useRead } from "../api/queries";
import { toggled } from "../kit/toggled";

/** What a publish takes from working folders, and its preview. Without `first`, the core picks the folders. */
export function useTaking(name: string, first: string[] | null) {
  const [from, setFrom] = useState(first);
  const [{ include, exclude }, setFiles] = useState({ include: [] as string[], exclude: [] as string[] });
  // The ticks stay when a choice is refused, so that it can be taken back.
  const [last, setLast] = useState<PublishPreview>();
  // A folder that has only local files is listed only while it is taken.
  const [seen, setSeen] = useState<Record<string, FolderToPublish>>({});
  const request = { name, from, include, exclude };
  const read = useRead("preview_publish", request, { keep: true });
  if (read.data && read.data !== last) {
    setLast(read.data);
    setSeen({ ...seen, ...Object.fromEntries(read.data.folders.map((one) => [one.folder, one])) });
  }

  const folders = Object.values(seen).map((one) => {
    const now = last?.folders.find(({ folder }) => folder === one.folder) ?? { ...one, changed: [] };
    return { ...now, taken: from?.includes(now.folder) ?? now.taken };
  });
  const taken = folders.filter((one) => one.taken).map(({ folder }) => folder);
  // The draft is no working folder, and is always taken.
  const isFrom = (chosen: string[], { folder }: FileToPublish) => chosen.includes(folder) || !(folder in seen);
  const local = (last?.local ?? [])
    .filter((file) => isFrom(taken, file))
    .map((file) => ({
      ...file,
      included: include.includes(file.path) || (file.included && !exclude.includes(file.path)),
    }));

  return {
    request,
    read,
    folders,
    local,
    takeFolder({ folder }: FolderToPublish, on: boolean) {
      const next = toggled(taken, [folder], on);
      const isLeft = (path: string) => local.some((file) => file.path === path && isFrom(next, file));
      setFrom(next);
      setFiles({ include: include.filter(isLeft), exclude: exclude.filter(isLeft) });
    },
    takeFile: ({ path }: FileToPublish, on: boolean) =>
      setFiles({ include: toggled(include, [path], on), exclude: toggled(exclude, [path], !on) }),
  };
}

export type Taking = ReturnType<typeof useTaking>;
