import { Download, FileArchive, Folder, FolderOutput, Globe, PackageMinus, Pencil, Power, Trash2 } from "lucide-react";
import { act } from "../actions/act";
import type { Remote, Skill } from "../api/bindings";
import { isChanged } from "../changes/useChanges";
import type { Commands } from "../commands/command";
import { outsideCommands } from "../desktop/commands";
import { duplicateCommand, proposeCommand, publishCommand, renameCommand, statesCommand } from "../editor/commands";
import { forgetCommand } from "../folders/forget";
import { manualCommand, noteCommand } from "../organising/commands";
import { exportSite } from "../site/SiteDialog";
import { shareCommands } from "../teams/shareCommands";
import { formatNumber, t } from "../text/i18n";
import { askToInstall, edit, flip, ids, installable, installedOf, isUnpublished, removable } from "./actions";
import { categoryIcon, categoryLabel } from "./categories";
import { exportSkill } from "./exporting";

const onlyOf = (skills: Skill[]) => (skills.length === 1 ? skills[0] : undefined);

/** What the detail pane has buttons and switches for. */
function mainCommands(skills: Skill[]): Commands {
  const only = onlyOf(skills);
  const installed = installedOf(skills);
  const idle = only ? skills.filter((skill) => !skill.installed && !isUnpublished(skill)) : installable(skills);
  const isGlobal = installed.every((skill) => skill.global);
  const isOn = installed.every((skill) => skill.enabled);
  const count = formatNumber(installed.length);
  const switchingOne = isOn ? t("Disable") : t("Enable");
  const switchingMany = isOn ? t("Disable {count}", { count }) : t("Enable {count}", { count });
  return [
    only && { label: t("Edit"), icon: Pencil, note: "E", run: () => edit(only) },
    only && (only.draft_changed || isChanged(only)) && publishCommand(only.name),
    installed.length > 0 && {
      label: only ? switchingOne : switchingMany,
      icon: Power,
      note: t("Space"),
      run: () => flip(skills),
    },
    idle.length > 0 && {
      label: only ? t("Install") : t("Install {count}", { count: formatNumber(idle.length) }),
      icon: Download,
      note: installed.length === 0 ? t("Space") : undefined,
      run: () => (only ? flip(skills) : askToInstall(skills)),
    },
    installed.length > 0 && {
      ...(isGlobal
        ? { label: t("Use it only where it is added"), icon: Folder }
        : { label: t("Use it in all projects"), icon: Globe }),
      run: () => act("set_global", { skills: ids(installed), on: !isGlobal }),
    },
    installed.length > 0 && manualCommand(installed),
    only && noteCommand(only),
  ];
}

function authoringCommands(skill: Skill): Commands {
  const { id, name, origin, shadowed_by, has_draft, shadows } = skill;
  const isEdited =
    origin === "imported"
      ? has_draft || isChanged(skill)
      : origin === "custom" && shadows !== null && !/^(builtin|team):/.test(shadows);
  return [
    !shadowed_by && origin !== "builtin" && renameCommand(name),
    duplicateCommand(id, name),
    (has_draft || origin === "custom") && statesCommand(name),
    isEdited && proposeCommand(name),
  ];
}

/** What has no button of its own. `version` is the one to export, or null for the latest. */
export function moreCommands(skills: Skill[], teams: Remote[], version: string | null = null): Commands {
  const only = onlyOf(skills);
  const managed = skills.filter((skill) => skill.installed);
  const installed = managed.filter((skill) => skill.origin !== "custom");
  return [
    installed.length > 0 && {
      label: t("Uninstall"),
      icon: PackageMinus,
      run: () => act("uninstall", { skills: ids(installed) }),
    },
    only &&
      !only.installed &&
      !isUnpublished(only) && {
        label: t("Install only for projects"),
        icon: Folder,
        run: () => act("install", { skills: [only.id], no_global: true }),
      },
    "line",
    ...(only ? outsideCommands(only) : []),
    "line",
    ...(only ? authoringCommands(only) : []),
    "line",
    ...(only ? shareCommands(only, teams) : []),
    only && { label: t("Export as a folder…"), icon: FolderOutput, run: () => exportSkill(only, "folder", version) },
    only && { label: t("Export as a zip…"), icon: FileArchive, run: () => exportSkill(only, "zip", version) },
    { label: t("Export as a static site…"), icon: Globe, run: () => exportSite(skills) },
    "line",
    managed.length > 0 && forgetCommand(managed),
    {
      label: t("Remove from Library"),
      icon: Trash2,
      danger: true,
      disabled: removable(skills).length === 0,
      run: () => act("remove", { skills: ids(removable(skills)) }),
    },
  ];
}

export const skillCommands = (skills: Skill[], teams: Remote[]): Commands => [
  ...mainCommands(skills),
  ...moreCommands(skills, teams),
];

export function categoryCommands(skills: Skill[], categories: string[]): Commands {
  const choose = (category: string | null) => act("set_category", { skills: ids(skills), category });
  return [
    ...categories.map((category) => ({
      label: categoryLabel(category),
      icon: categoryIcon(category),
      checked: skills.every((skill) => skill.category === category),
      run: () => choose(category),
    })),
    "line",
    skills.some((skill) => skill.category_chosen) && {
      label: t("Choose it automatically"),
      run: () => choose(null),
    },
  ];
}
