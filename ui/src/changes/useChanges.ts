import type { ChangedFolder, Changes, Skill } from "../api/bindings";
import { queryClient, useIsListed, useRead } from "../api/queries";
import { shared } from "../kit/shared";

/** It looks at every installed file, so at launch it waits for the list. */
export const useChanges = () => useRead("changes", useIsListed() ? {} : null);

export function useChangeCount() {
  const { data } = useChanges();
  return data ? data.changed.length + data.new.length : 0;
}

/** Folders belong to the skill that holds the name. */
export const changesOf = ({ name, shadowed_by }: Skill, changes: Changes | undefined): ChangedFolder[] =>
  shadowed_by ? [] : (changes?.changed.filter((change) => change.name === name) ?? []);

const changedNames = shared(({ changed }: Changes) => new Set(changed.map(({ name }) => name)));

/** Until `changes` has answered, the list's record of the last look stands in. */
export const isChanged = (skill: Skill, changes = queryClient.getQueryData<Changes>(["changes", {}])) =>
  !skill.shadowed_by && (changes ? changedNames(changes).has(skill.name) : skill.changed);
