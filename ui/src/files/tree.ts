export type TreeEntry = { path: string; name: string; depth: number; folder: boolean };

/** The rows of a file tree: `SKILL.md`, then at each level files before folders, leaving out what `closed` folders hold. */
export function treeEntries(paths: string[], closed: string[], prefix = "", depth = 0): TreeEntry[] {
  const files: string[] = [];
  const folders = new Map<string, string[]>();
  for (const path of paths) {
    const slash = path.indexOf("/", prefix.length);
    if (slash < 0) files.push(path);
    else {
      const folder = path.slice(0, slash);
      if (!folders.has(folder)) folders.set(folder, []);
      folders.get(folder)?.push(path);
    }
  }
  const entry = (path: string, folder: boolean) => ({ path, name: path.slice(prefix.length), depth, folder });
  const byName = (a: string, b: string) => Number(b === "SKILL.md") - Number(a === "SKILL.md") || a.localeCompare(b);
  return [
    ...files.sort(byName).map((path) => entry(path, false)),
    ...[...folders]
      .sort(([a], [b]) => byName(a, b))
      .flatMap(([path, inside]) => [
        entry(path, true),
        ...(closed.includes(path) ? [] : treeEntries(inside, closed, `${path}/`, depth + 1)),
      ]),
  ];
}

export const isMarkdown = (path: string) => /\.(md|markdown|mdx)$/i.test(path);
