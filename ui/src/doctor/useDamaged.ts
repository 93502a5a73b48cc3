import type { Problem, Problems, Skill } from "../api/bindings";
import { useIsListed, useRead } from "../api/queries";
import { shared } from "../kit/shared";

export const isDamage = ({ code }: Problem) => code === "damaged_version" || code === "lost_version";

const damagedNames = shared(({ problems }: Problems) => {
  const all = problems.flatMap((problem) => [problem, ...problem.details]);
  return new Set(all.filter(isDamage).map(({ skill }) => skill));
});

/** Tells the skills of which a version cannot be read. The status bar asks the same, so it costs nothing more. */
export function useDamaged() {
  const { data } = useRead("doctor", useIsListed() ? {} : null);
  return ({ name }: Skill) => data !== undefined && damagedNames(data).has(name);
}
