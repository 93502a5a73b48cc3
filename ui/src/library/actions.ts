import { act } from "../actions/act";
import type { Skill } from "../api/bindings";
import { openEditor } from "../app/navigation";
import { confirmInstall } from "./InstallDialog";

export const ids = (skills: Skill[]) => skills.map(({ id }) => id);

export const isUnpublished = (skill: Skill) => skill.version === "draft";

export const installedOf = (skills: Skill[]) => skills.filter(({ installed }) => installed);

/** Those that one button for many installs. The others can still be installed one by one. */
export const installable = (skills: Skill[]) =>
  skills.filter(
    (skill) => !(skill.installed || skill.shadowed_by || skill.nested || skill.withdrawn || isUnpublished(skill)),
  );

/** A team's skills leave only with its remote. */
export const removable = (skills: Skill[]) => skills.filter(({ origin }) => origin !== "team");

/** A switch for many acts on the installed ones, and never installs. */
export function switchAll(skills: Skill[], on: boolean) {
  const changing = installedOf(skills).filter(({ enabled }) => enabled !== on);
  return act("set_enabled", { skills: ids(changing), on });
}

/** What Space does. */
export function flip(skills: Skill[]) {
  const installed = installedOf(skills);
  if (installed.length > 0) return switchAll(installed, !installed.every(({ enabled }) => enabled));
  return skills.length === 1 ? act("install", { skills: ids(skills) }) : askToInstall(skills);
}

/** Says how many of these skills it will install, and then does. */
export async function askToInstall(skills: Skill[]) {
  const wanted = installable(skills);
  if (wanted.length === 0) return null;
  const isWanted = wanted.length === 1 || (await confirmInstall(wanted, skills));
  return isWanted && act("install", { skills: ids(wanted) });
}

export async function edit(skill: Skill) {
  if (skill.has_draft) return openEditor(skill.name);
  const draft = await act("edit", { skill: skill.id });
  if (draft) openEditor(draft.name);
}
