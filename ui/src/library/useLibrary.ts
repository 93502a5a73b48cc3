import type { Skill, Source } from "../api/bindings";
import { useList, useRead, useSearch } from "../api/queries";
import { useNavigation } from "../app/navigation";
import { language } from "../text/i18n";
import { allGroups, applyFilter, findSkill, groupOf } from "./filter";

const NONE: Skill[] = [];

/** Remembers the last answer, for all who ask: the sidebar and the list want the same. */
function shared<Given extends unknown[], Answer>(work: (...given: Given) => Answer) {
  let last: { given: Given; answer: Answer } | undefined;
  return (...given: Given) => {
    if (!last?.given.every((value, place) => value === given[place])) last = { given, answer: work(...given) };
    return last.answer;
  };
}

const byId = shared((all: Skill[]) => new Map(all.map((skill) => [skill.id, skill])));
const lookedUp = shared((found: string[], all: Skill[]) => {
  const skills = byId(all);
  return found.map((id) => skills.get(id)).filter((skill) => skill !== undefined);
});
const filtered = shared(applyFilter);
const grouped = shared((sources: Source[] | undefined, all: Skill[], _language: string) => {
  const teams = new Set(all.map(({ team }) => team));
  return allGroups(sources ?? [], [...teams].filter((team) => team !== null).sort());
});

/** The Library under the present search and filters. */
export function useLibrary() {
  const filter = useNavigation((state) => state.filter);
  const text = useNavigation((state) => state.query.trim());

  const list = useList();
  const search = useSearch(text);
  const sources = useRead("overview", {}).data?.sources;

  const all = list.data?.skills ?? NONE;
  const results = text && search.data ? lookedUp(search.data, all) : undefined;
  return {
    read: { data: list.data, error: search.error ?? list.error, refetch: search.error ? search.refetch : list.refetch },
    all,
    ...filtered(results ?? all, filter),
    groups: grouped(sources, all, language()),
    filter,
    searching: results !== undefined,
    awaitsResults: search.isLoading || search.isPlaceholderData,
  };
}

export type Library = ReturnType<typeof useLibrary>;

export function groupLabelOf({ all, groups }: Library, id: string) {
  const skill = findSkill(all, id);
  return groups.find((group) => skill && group.id === groupOf(skill))?.label ?? id;
}
