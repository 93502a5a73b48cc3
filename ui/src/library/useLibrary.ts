import type { Skill, Source } from "../api/bindings";
import { useList, useOverview, useRead } from "../api/queries";
import { useNavigation } from "../app/navigation";
import { shared } from "../kit/shared";
import { language } from "../text/i18n";
import { useUses } from "../usage/useUses";
import { allGroups, applyFilter, findSkill, groupOf } from "./filter";
import { narrowed, sorted } from "./narrowing";
import { useSearch } from "./search";

const NONE: Skill[] = [];

// The sidebar and the list want the same answers.
const byId = shared((all: Skill[]) => new Map(all.map((skill) => [skill.id, skill])));
const lookedUp = shared((found: string[], all: Skill[]) => {
  const skills = byId(all);
  return found.map((id) => skills.get(id)).filter((skill) => skill !== undefined);
});
const filtered = shared(applyFilter);
const narrowedOnce = shared(narrowed);
const sortedOnce = shared(sorted);
const grouped = shared((sources: Source[] | undefined, all: Skill[], _language: string) => {
  const teams = new Set(all.map(({ team }) => team));
  return allGroups(sources ?? [], [...teams].filter((team) => team !== null).sort());
});

/** The Library, whatever the search and the filters. */
export function useWholeLibrary() {
  const all = useList().data?.skills ?? NONE;
  return { all, groups: grouped(useOverview("sources").data, all, language()) };
}

/** The Library under the present search and filters. */
export function useLibrary() {
  const filter = useNavigation((state) => state.filter);
  const { all, groups } = useWholeLibrary();
  const list = useList();
  const found = useSearch((search) => search.data);
  const failure = useSearch((search) => search.error);
  const refetch = failure ? useSearch.getState().refetch : list.refetch;
  const order = useNavigation((state) => state.order);
  const agents = useRead("agents", filter.agent ? {} : null).data?.agents;
  const projects = useRead("projects", filter.project ? {} : null).data?.projects;
  const changes = useRead("changes", filter.state === "changed" ? {} : null).data;
  const counted = useUses();
  const uses = filter.state === "unused" || order !== "source" ? counted : undefined;
  const skills = narrowedOnce(found ? lookedUp(found.ids, all) : all, filter, agents, projects, uses, changes);
  return {
    read: { data: list.data, error: failure ?? list.error, refetch },
    all,
    ...filtered(sortedOnce(skills, order, uses), filter),
    order,
    groups,
    filter,
    /** The text that the skills on show were found by. */
    searched: found?.text,
  };
}

export type Library = ReturnType<typeof useLibrary>;

export function groupLabelOf({ all, groups }: ReturnType<typeof useWholeLibrary>, id: string) {
  const skill = findSkill(all, id);
  return groups.find((group) => skill && group.id === groupOf(skill))?.label ?? id;
}
