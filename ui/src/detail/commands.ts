import { Folder, FolderPlus, Pin, PinOff, RotateCcw } from "lucide-react";
import { act } from "../actions/act";
import type { Agent, Project, Remote, Skill, SkillDetail, Usage } from "../api/bindings";
import { goTo } from "../app/navigation";
import type { Commands } from "../commands/command";
import { toggled } from "../kit/toggled";
import { isUnpublished } from "../library/actions";
import { addProject } from "../projects/addProject";
import { scopeName } from "../projects/usage";
import { withdrawCommands } from "../teams/withdrawing";
import { t } from "../text/i18n";
import { entryPinned, entryUsed, type TimelineEntry } from "./timeline";

/** A usage, with the entries that it gets and is pinned to. */
export type Use = { usage: Usage; gets?: TimelineEntry; pinned?: TimelineEntry };

export const usesOf = (entries: TimelineEntry[], usages: Usage[]): Use[] =>
  usages.map((usage) => ({ usage, gets: entryUsed(entries, usage), pinned: entryPinned(entries, usage) }));

export function versionCommands(skill: Skill, entry: TimelineEntry, uses: Use[], teams: Remote[]): Commands {
  const { label, value: version, shadowed } = entry;
  const copies = entry.copies.filter(({ team }) => teams.some(({ name }) => name === team));
  const canRollBack = skill.origin === "custom" && !entry.lost && (shadowed || entry.version !== skill.version);
  return [
    canRollBack && {
      label: t("Roll back to {version}", { version: label }),
      icon: RotateCcw,
      run: () => act("rollback", { skill: skill.id, version }),
    },
    ...uses.map(({ usage, pinned }) => {
      const pin = (to: string | null) => act("pin", { skill: skill.name, version: to, project: usage.project });
      const project = scopeName(usage);
      const isGlobal = usage.project === null;
      const pinning = isGlobal ? t("Pin this version globally") : t("Pin {project} to this version", { project });
      const unpinning = isGlobal
        ? t("Follow the latest version globally")
        : t("Let {project} follow the latest version", { project });
      return pinned === entry
        ? { label: unpinning, icon: PinOff, run: () => pin(null) }
        : !entry.lost && { label: pinning, icon: Pin, run: () => pin(version) };
    }),
    ...withdrawCommands(skill.name, copies),
  ];
}

export function addToProjectCommands(skill: Skill, usages: Usage[], projects: Project[]): Commands {
  if (isUnpublished(skill) || skill.shadowed_by) return [];
  const declare = (project: string | null) => project && act("project_add", { project, skills: [skill.name] });
  return [
    ...projects
      .filter(({ path, available }) => available && !usages.some(({ project }) => project === path))
      .map(({ id, path }) => ({ label: id, icon: Folder, run: () => declare(path) })),
    { label: t("Choose a folder…"), icon: FolderPlus, run: async () => declare(await addProject()) },
  ];
}

export function agentCommands(detail: SkillDetail, agents: Agent[]): Commands {
  const gets = (id: string) => detail.agents.includes(id);
  const choose = (chosen: string[]) => act("set_skill_agents", { skill: detail.id, agents: chosen });
  return [
    ...agents
      .filter(({ id, chosen, detected, custom }) => chosen || detected || custom || gets(id))
      .map(({ id, name, shares_with }) => ({
        label: name,
        note: shares_with.length > 0 ? t("shared folder") : undefined,
        checked: gets(id),
        // An empty choice would mean the default agents.
        disabled: gets(id) && detail.agents.length === 1,
        run: () => choose(toggled(detail.agents, [id], !gets(id))),
      })),
    "line",
    detail.own_agents && { label: t("Use the default agents"), run: () => choose([]) },
    { label: t("Manage agents…"), run: () => goTo("settings") },
  ];
}
