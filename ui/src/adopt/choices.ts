import type { Unmanaged } from "../api/bindings";

/** What the user has ticked or unticked, by the path of each copy. */
export type Choices = Record<string, boolean>;

export const needsChoice = (skill: Unmanaged) => skill.differs_from.length > 0 || skill.differs_from_installed;

/** A copy that differs from another is adopted only if the user picks it. */
export const isChosen = (choices: Choices, skill: Unmanaged) =>
  skill.paths.map((path) => choices[path]).find((choice) => choice !== undefined) ?? !needsChoice(skill);

/** Only one of the copies that differ can be the version, so choosing it drops its rivals. */
export function withChoice(choices: Choices, skills: Unmanaged[], on: boolean): Choices {
  const rivals = on ? skills.flatMap(({ differs_from }) => differs_from) : [];
  return Object.fromEntries([
    ...Object.entries(choices),
    ...rivals.map((path) => [path, false]),
    ...skills.flatMap(({ paths }) => paths).map((path) => [path, on]),
  ]);
}
