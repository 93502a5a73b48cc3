import { Folder, FolderPlus, Hand, NotebookPen, Plus, Star } from "lucide-react";
import { act } from "../actions/act";
import type { Agent, Project, Skill } from "../api/bindings";
import type { Command, Commands } from "../commands/command";
import { shared } from "../kit/shared";
import { ids, installedOf, isUnpublished } from "../library/actions";
import { addProject } from "../projects/addProject";
import { t } from "../text/i18n";
import { agentsOf } from "../usage/useUses";
import { askForText } from "./TextDialog";

/** All the tags and sets in the Library. */
export const labelsIn = shared((all: Skill[]) => {
  const each = (of: (skill: Skill) => string[]) => [...new Set(all.flatMap(of))].sort();
  return { tags: each(({ tags }) => tags), sets: each(({ sets }) => sets) };
});

export function tagCommands(skills: Skill[], known: string[]): Commands {
  const save = (text: string, options: object) => {
    const tags = text.split(/[,，]/).filter((tag) => tag.trim());
    return act("set_tags", { skills: ids(skills), tags, on: true }, options);
  };
  return [
    ...known.map((tag) => {
      const checked = skills.every(({ tags }) => tags.includes(tag));
      return { label: tag, checked, run: () => act("set_tags", { skills: ids(skills), tags: [tag], on: !checked }) };
    }),
    "line",
    {
      label: t("New tag…"),
      icon: Plus,
      run: () => askForText({ title: t("New tag"), label: t("Tags"), help: t("Separated by commas"), save }),
    },
  ];
}

export function setCommands(skills: Skill[], known: string[]): Commands {
  const put = (set: string, on: boolean, options = {}) => act("set_members", { set, skills: ids(skills), on }, options);
  const help = t("A set is switched on, or added to a project, in one step.");
  return [
    ...known.map((set) => {
      const checked = skills.every(({ sets }) => sets.includes(set));
      return { label: set, checked, run: () => put(set, !checked) };
    }),
    "line",
    {
      label: t("New set…"),
      icon: Plus,
      run: () =>
        askForText({ title: t("New set"), label: t("Name"), help, save: (set, options) => put(set, true, options) }),
    },
  ];
}

export const projectCommands = (projects: Project[], add: (project: string) => unknown): Commands => [
  ...projects
    .filter(({ available }) => available)
    .map(({ id, path }) => ({ label: id, icon: Folder, run: () => add(path) })),
  { label: t("Choose a folder…"), icon: FolderPlus, run: () => addProject().then((path) => path && add(path)) },
];

export const usable = (skills: Skill[]) => skills.filter((skill) => !isUnpublished(skill) && !skill.shadowed_by);

export const addToProject = (skills: Skill[]) => (project: string) =>
  act("project_add", { project, skills: usable(skills).map(({ name }) => name) });

export const isGiven = (skill: Skill, agent: string, agents: Agent[]) =>
  skill.enabled && agentsOf(skill, agents).includes(agent);

export const agentsAtHand = (agents: Agent[]) =>
  agents.filter(({ chosen, detected, custom }) => chosen || detected || custom);

/** A choice for many acts on the installed ones, and never installs. */
export const giveCommands = (skills: Skill[], agents: Agent[]): Commands =>
  agentsAtHand(agents).map(({ id, name }) => {
    const installed = installedOf(skills);
    const checked = installed.length > 0 && installed.every((skill) => isGiven(skill, id, agents));
    const run = () => act("give_to_agent", { skills: ids(installed), agent: id, on: !checked });
    return { label: name, checked, disabled: installed.length === 0, run };
  });

export function favouriteCommand(skills: Skill[]): Command {
  const checked = skills.every(({ favourite }) => favourite);
  return {
    label: t("Favourite"),
    icon: Star,
    checked,
    run: () => act("set_favourite", { skills: ids(skills), on: !checked }),
  };
}

export function manualCommand(installed: Skill[]): Command {
  const checked = installed.every(({ manual }) => manual);
  return {
    label: t("Manual-only"),
    icon: Hand,
    checked,
    run: () => act("set_manual", { skills: ids(installed), on: !checked }),
  };
}

export const noteCommand = ({ id, name, note }: Skill): Command => ({
  label: t("Your note…"),
  icon: NotebookPen,
  run: () =>
    askForText({
      title: t("Your note on {name}", { name }),
      label: t("Your note"),
      help: t("Search finds it. Only your own machines get it."),
      long: note,
      save: (text, options) => act("set_note", { skill: id, text }, options),
    }),
});
