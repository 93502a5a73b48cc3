import type { Agent, Changes, Project, Skill } from "../api/bindings";
import { isChanged } from "../changes/useChanges";
import { isGiven } from "../organising/commands";
import type { UseFacts } from "../usage/useUses";
import type { Filter } from "./filter";

export type Order = "source" | "uses" | "last_use";

/** The filters that the sidebar has no counts for. What one needs to know is undefined while that filter is off. */
export function narrowed(
  skills: Skill[],
  { agent, project, tag, set, state }: Filter,
  agents: Agent[] | undefined,
  projects: Project[] | undefined,
  uses: UseFacts | undefined,
  changes: Changes | undefined,
) {
  if (!agent && !project && !tag && !set && !state) return skills;
  const declared = new Set(projects?.find(({ path }) => path === project)?.skills.map(({ name }) => name));
  return skills.filter(
    (skill) =>
      (!agent || isGiven(skill, agent, agents ?? [])) &&
      (!project || (declared.has(skill.name) && !skill.shadowed_by)) &&
      (!tag || skill.tags.includes(tag)) &&
      (!set || skill.sets.includes(set)) &&
      (state !== "favourite" || skill.favourite) &&
      (state !== "unused" || (skill.enabled && uses?.count(skill) === 0)) &&
      (state !== "changed" || skill.draft_changed || isChanged(skill, changes)),
  );
}

/** The most or the latest first, then the enabled ones. */
export function sorted(skills: Skill[], order: Order, uses: UseFacts | undefined) {
  if (order === "source" || !uses) return skills;
  const rank = (skill: Skill) => uses.of(skill)?.[order === "uses" ? "uses" : "last_used"] || (skill.enabled ? 0 : -1);
  return skills.toSorted((a, b) => rank(b) - rank(a));
}
