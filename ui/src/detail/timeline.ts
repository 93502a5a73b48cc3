import type { History, Usage, Version } from "../api/bindings";
import { versionLabel } from "../text/format";

export type Choice = { value: string; label: string };

/** `value` is what operations know it by: a team's number can also be one of the user's own. */
export type TimelineEntry = Version &
  Choice & {
    /** It is of another skill of this name. */
    shadowed: boolean;
    /** These very files as teams have them, itself included. */
    copies: Version[];
  };

export const labelChoice = (version: string): Choice => ({ value: version, label: versionLabel(version) });

export function distinct(choices: Choice[]): Choice[] {
  const seen = new Set<string>();
  return choices.filter(({ value }) => !seen.has(value) && seen.add(value));
}

/** Every version of a name, newest first. A team's copy of a version that is listed already is folded into that. */
export function timelineOf({ versions, shadowed }: History): TimelineEntry[] {
  const entries: TimelineEntry[] = [];
  const [byTree, byNumber] = [new Map<string, TimelineEntry>(), new Map<string, TimelineEntry>()];
  for (const [index, version] of [...versions, ...shadowed].entries()) {
    const { team, tree } = version;
    const isOther = index >= versions.length;
    const twin = byNumber.get(`${version.version} ${tree}`) ?? byTree.get(tree);
    if (isOther && team !== null && twin) {
      twin.copies.push(version);
      continue;
    }
    const label = versionLabel(version.version);
    const entry = {
      ...version,
      value: team === null ? version.version : tree,
      label: isOther && team !== null ? `${team} ${label}` : label,
      shadowed: isOther,
      copies: team === null ? [] : [version],
    };
    entries.push(entry);
    if (!isOther) byTree.set(tree, entry);
    if (!isOther) byNumber.set(`${version.version} ${tree}`, entry);
  }
  return byTime(entries);
}

/** Each skill's own order holds, whatever its clocks said. */
function byTime(entries: TimelineEntry[]) {
  const earliest = new Map<string, number>();
  const timed = entries.map((entry) => {
    const skill = `${entry.shadowed} ${entry.origin} ${entry.team}`;
    const time = Math.min(entry.time, earliest.get(skill) ?? entry.time);
    earliest.set(skill, time);
    return { entry, time };
  });
  return timed.toSorted((one, other) => other.time - one.time).map(({ entry }) => entry);
}

/** The entry that a label or a tree id stands for. The user's own version has first claim to a number. */
export function entryNamed(entries: TimelineEntry[], name: string | null) {
  const numbered = entries.filter(({ version }) => version === name);
  const isTree = name !== null && /^[\da-f]{7,}$/.test(name);
  return (
    numbered.find(({ origin }) => origin === "custom") ??
    numbered[0] ??
    entries.find(
      ({ tree, copies }) => (isTree && tree.startsWith(name)) || copies.some((copy) => copy.version === name),
    )
  );
}

/** The entry that a scope gets. Two skills' versions may have one number, and a rollback repeats a tree. */
export function entryUsed(entries: TimelineEntry[], { version, tree }: Usage) {
  const alike = entries.filter((entry) => entry.tree === tree);
  return alike.find((entry) => entry.version === version) ?? alike[0];
}

export const entryPinned = (entries: TimelineEntry[], usage: Usage) =>
  usage.pin === usage.version && usage.pin !== null ? entryUsed(entries, usage) : entryNamed(entries, usage.pin);
