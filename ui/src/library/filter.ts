import type { Access, Skill, Source } from "../api/bindings";
import { t } from "../text/i18n";

export type State = "favourite" | "unused" | "changed";

export type Filter = {
  installed: boolean;
  category: string | null;
  group: string | null;
  access: Access | null;
  agent: string | null;
  project: string | null;
  tag: string | null;
  set: string | null;
  state: State | null;
};

export const NO_FILTER: Filter = {
  installed: false,
  category: null,
  group: null,
  access: null,
  agent: null,
  project: null,
  tag: null,
  set: null,
  state: null,
};

export const isNarrowed = ({ installed: _, ...filter }: Filter) =>
  Object.values(filter).some((value) => value !== null);

export type Group = { id: string; label: string; source?: Source; team?: string };

/** Text that is joined anew is slow to look up, and each pass over the Library looks up every skill's group. */
const sourceGroupIds = new Map<string | null, string>();

function sourceGroupId(source: string | null) {
  const known = sourceGroupIds.get(source);
  if (known) return known;
  sourceGroupIds.set(source, `source:${source}`);
  return `source:${source}`;
}

/** Imported skills are grouped by source, a team's by team, and the others by origin. */
export function groupOf({ origin, source_id, team }: Skill) {
  if (origin === "imported") return sourceGroupId(source_id);
  return origin === "team" ? `team:${team}` : origin;
}

export const sourceGroup = (source: Source): Group => ({ id: `source:${source.id}`, label: source.label, source });

export const allGroups = (sources: Source[], teams: string[] = []): Group[] => [
  { id: "custom", label: t("Mine") },
  ...teams.map((team) => ({ id: `team:${team}`, label: team, team })),
  ...sources.map(sourceGroup).sort((a, b) => a.label.localeCompare(b.label)),
  { id: "builtin", label: t("Built-in") },
];

/** Applies a filter. Each count is what the list would hold if that choice were made, the other filters staying. */
export function applyFilter(skills: Skill[], filter: Filter) {
  const shown: Skill[] = [];
  const counts = {
    library: 0,
    installed: 0,
    anyCategory: 0,
    categories: new Map<string, number>(),
    groups: new Map<string, number>(),
    accesses: new Map<string, number>(),
  };
  const add = (tally: Map<string, number>, key: string) => tally.set(key, (tally.get(key) ?? 0) + 1);
  for (const skill of skills) {
    const inTab = skill.installed || !filter.installed;
    const inCategory = filter.category === null || skill.category === filter.category;
    const inGroup = filter.group === null || groupOf(skill) === filter.group;
    if (inTab && inCategory && inGroup) add(counts.accesses, skill.access);
    if (filter.access !== null && skill.access !== filter.access) continue;
    if (inCategory && inGroup) counts.library++;
    if (inCategory && inGroup && skill.installed) counts.installed++;
    if (inTab && inGroup) counts.anyCategory++;
    if (inTab && inGroup) add(counts.categories, skill.category);
    if (inTab && inCategory) add(counts.groups, groupOf(skill));
    if (inTab && inCategory && inGroup) shown.push(skill);
  }
  return { shown, counts };
}

export type GroupRow = { group: Group; skills: Skill[]; collapsed: boolean };
export type Row = GroupRow | { skill: Skill };

export function toRows(skills: Skill[], groups: Group[], collapsedGroups: string[]): Row[] {
  const members = new Map<string, Skill[]>(groups.map(({ id }) => [id, []]));
  for (const skill of skills) members.get(groupOf(skill))?.push(skill);
  return groups.flatMap((group) => {
    const inside = members.get(group.id) ?? [];
    const collapsed = collapsedGroups.includes(group.id);
    if (inside.length === 0) return [];
    return [{ group, skills: inside, collapsed }, ...(collapsed ? [] : inside.map((skill) => ({ skill })))];
  });
}

/** A name stands for the skill that it resolves to. */
export const findSkill = (skills: Skill[], idOrName: string | null) =>
  skills.find(({ id }) => id === idOrName) ?? skills.find(({ name, shadowed_by }) => name === idOrName && !shadowed_by);
