import { useMemo } from "react";
import type { Skill } from "../api/bindings";
import { useRead } from "../api/queries";
import { useNavigation } from "../app/navigation";
import { useSettled } from "../kit/useSettled";
import { allGroups, applyFilter, findSkill, groupOf } from "./filter";

const NONE: Skill[] = [];
/** Filters and their counts apply to everything that a search finds. */
const EVERY_RESULT = 100_000;

/** The Library under the present search and filters. */
export function useLibrary() {
  const filter = useNavigation((state) => state.filter);
  const typed = useNavigation((state) => state.query.trim());
  const settled = useSettled(typed, 80);
  const text = typed && settled;

  const list = useRead("list", {});
  const search = useRead("search", text ? { text, limit: EVERY_RESULT } : null, { keep: text !== "" });
  const sources = useRead("overview", {}).data?.sources;

  const all = list.data?.skills ?? NONE;
  const results = text ? search.data?.skills : undefined;
  const awaitsResults = typed !== text || search.isLoading || search.isPlaceholderData;
  const filtered = useMemo(() => applyFilter(results ?? all, filter), [results, all, filter]);
  const groups = useMemo(() => allGroups(sources ?? []), [sources]);
  return {
    read: search.error ? search : list,
    all,
    ...filtered,
    groups,
    filter,
    searching: results !== undefined,
    awaitsResults,
  };
}

export type Library = ReturnType<typeof useLibrary>;

export function groupLabelOf({ all, groups }: Library, id: string) {
  const skill = findSkill(all, id);
  return groups.find((group) => skill && group.id === groupOf(skill))?.label ?? id;
}
