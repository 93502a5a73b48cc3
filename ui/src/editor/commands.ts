import {
  Copy,
  CopyPlus,
  FilePlus,
  Folder,
  FolderPen,
  GitPullRequestArrow,
  Globe,
  History,
  Import,
  Pencil,
  Terminal,
  TextCursorInput,
  Trash2,
  Unlink,
  Upload,
} from "lucide-react";
import { act } from "../actions/act";
import { copy } from "../actions/copy";
import type { Draft, Project } from "../api/bindings";
import { goTo } from "../app/navigation";
import type { Command, Commands } from "../commands/command";
import { editorCommand, folderCommand } from "../desktop/commands";
import { openPublish } from "../publish/PublishDialog";
import { shortcut } from "../text/format";
import { t } from "../text/i18n";
import { openProposal } from "../upstream/ProposalDialog";
import { askForNewFile, askToRename, pickIntoDraft } from "./fileActions";
import { askToDuplicate, askToRenameSkill } from "./NameDialog";
import { pickOwnFolder } from "./ownFolder";
import { openStates } from "./StatesDialog";

export const publishCommand = (name: string): Command => ({
  label: t("Publish"),
  icon: Upload,
  note: shortcut("↵"),
  run: () => openPublish(name),
});

export const statesCommand = (name: string): Command => ({
  label: t("Earlier states of the draft…"),
  icon: History,
  run: () => openStates(name),
});

export const renameCommand = (name: string): Command => ({
  label: t("Rename the skill…"),
  icon: TextCursorInput,
  run: () => askToRenameSkill(name),
});

export const duplicateCommand = (skill: string, name: string): Command => ({
  label: t("Duplicate…"),
  icon: CopyPlus,
  run: () => askToDuplicate(skill, name),
});

export const proposeCommand = (name: string): Command => ({
  label: t("Send the change upstream…"),
  icon: GitPullRequestArrow,
  run: () => openProposal(name),
});

export const draftCommands = ({ name, path, own_folder, source }: Draft): Commands => [
  { label: t("New file"), icon: FilePlus, run: () => askForNewFile(name) },
  { label: t("Copy a file in"), icon: Import, run: () => pickIntoDraft(name) },
  statesCommand(name),
  "line",
  editorCommand(name),
  folderCommand(() => path),
  { label: t("Copy the folder's path"), icon: Copy, run: () => copy(path) },
  { label: t("Keep it in a folder of mine…"), icon: FolderPen, run: () => pickOwnFolder(name) },
  "line",
  renameCommand(name),
  duplicateCommand(name, name),
  source !== null && proposeCommand(name),
  "line",
  {
    label: own_folder ? t("Stop using this folder") : t("Discard draft"),
    icon: own_folder ? Unlink : Trash2,
    danger: !own_folder,
    run: async () => (await act("discard_draft", { name })) && goTo("skills"),
  },
];

export function tryCommands({ name, used_by }: Draft, projects: Project[]): Commands {
  const scopes = [{ id: t("Global"), path: null }, ...projects.filter(({ available }) => available)];
  return scopes.map(({ id, path }) => {
    const checked = used_by.some(({ project, trying_draft }) => trying_draft && project === path);
    return {
      label: id,
      icon: path ? Folder : Globe,
      checked,
      run: () => act("try_draft", { name, on: !checked, project: path }),
    };
  });
}

/** `current` is the open file. */
export function fileCommands({ name, files }: Draft, path: string, isFolder: boolean, current: string): Commands {
  if (path === "SKILL.md") return [];
  const checked = files.some((file) => file.path === path && file.executable);
  return [
    { label: t("Rename…"), icon: Pencil, run: () => askToRename(name, path, current) },
    isFolder
      ? { label: t("New file here…"), icon: FilePlus, run: () => askForNewFile(name, path) }
      : {
          label: t("Executable"),
          icon: Terminal,
          checked,
          run: () => act("set_executable", { name, path, on: !checked }),
        },
    "line",
    { label: t("Delete"), icon: Trash2, danger: true, run: () => act("delete_file", { name, path }) },
  ];
}
