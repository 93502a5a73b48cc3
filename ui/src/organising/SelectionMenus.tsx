import { Bot, Boxes, FolderPlus, type LucideIcon, Tags } from "lucide-react";
import type { Skill } from "../api/bindings";
import { useRead } from "../api/queries";
import { CommandItems } from "../commands/CommandItems";
import type { Commands } from "../commands/command";
import { Button } from "../kit/Button";
import { Menu } from "../kit/Menu";
import { useWholeLibrary } from "../library/useLibrary";
import { t } from "../text/i18n";
import {
  addToProject,
  favouriteCommand,
  giveCommands,
  labelsIn,
  projectCommands,
  setCommands,
  tagCommands,
} from "./commands";

/** Where a selection can go. It reads nothing unless `isShown`. */
export function useDestinations(skills: Skill[], isShown = true) {
  const { tags, sets } = labelsIn(useWholeLibrary().all);
  const projects = useRead("projects", isShown ? {} : null).data?.projects ?? [];
  const agents = useRead("agents", isShown ? {} : null).data?.agents ?? [];
  const all: { heading: string; icon: LucideIcon; commands: Commands }[] = [
    { heading: t("Sets"), icon: Boxes, commands: setCommands(skills, sets) },
    { heading: t("Tags"), icon: Tags, commands: [favouriteCommand(skills), "line", ...tagCommands(skills, tags)] },
    { heading: t("Add to a project"), icon: FolderPlus, commands: projectCommands(projects, addToProject(skills)) },
    { heading: t("Agents"), icon: Bot, commands: giveCommands(skills, agents) },
  ];
  // One skill has menus of its own for the last two.
  return skills.length === 1 ? all.slice(0, 2) : all;
}

export function SelectionMenus({ skills }: { skills: Skill[] }) {
  return (
    <div className="row wrap">
      {useDestinations(skills).map(({ heading, icon, commands }) => (
        <Menu key={heading} align="start" trigger={<Button icon={icon}>{heading}</Button>}>
          <CommandItems of={commands} />
        </Menu>
      ))}
    </div>
  );
}
