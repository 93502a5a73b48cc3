import type { Agent, Skill, SkillUses, Uses } from "../api/bindings";
import { useIsListed, useRead } from "../api/queries";
import { shared } from "../kit/shared";

export type UseFacts = {
  uses: Uses;
  of: (skill: Skill) => SkillUses | undefined;
  /** Null if no agent that gets it keeps records that can be read. */
  count: (skill: Skill) => number | null;
};

export const agentsOf = (skill: Skill, agents: Agent[]) =>
  skill.chosen_agents.length > 0 ? skill.chosen_agents : agents.filter(({ chosen }) => chosen).map(({ id }) => id);

const factsOf = shared((uses: Uses, agents: Agent[]): UseFacts => {
  const byName = new Map(uses.skills.map((skill) => [skill.name, skill]));
  const of = (skill: Skill) => (skill.shadowed_by ? undefined : byName.get(skill.name));
  const isKnown = (id: string) => uses.read.some(({ agent }) => agent === id);
  return { uses, of, count: (skill) => of(skill)?.uses ?? (agentsOf(skill, agents).some(isKnown) ? 0 : null) };
});

/** Nothing until it is read, which waits for the list. */
export function useUses() {
  const isListed = useIsListed();
  const uses = useRead("usage", isListed ? { only_used: true } : null).data;
  const agents = useRead("agents", isListed ? {} : null).data?.agents;
  return uses && agents && factsOf(uses, agents);
}

export const hasRecords = (uses: Uses) => uses.since !== null;
