import { FileText, FolderOpen, SquareArrowOutUpRight } from "lucide-react";
import { act, complain } from "../actions/act";
import type { Skill } from "../api/bindings";
import { call } from "../api/call";
import { logPath, openInEditor, showInFolder } from "../api/shell";
import type { Command, Commands } from "../commands/command";
import { saveAll } from "../editor/buffers";
import { t } from "../text/i18n";

type Place = () => string | Promise<string>;

const reveal = (place: Place) => Promise.resolve(place()).then(showInFolder).catch(complain);

export const folderCommand = (place: Place, label = t("Show in folder")): Command => ({
  label,
  icon: FolderOpen,
  run: () => reveal(place),
});

export const libraryFolderCommand = () =>
  folderCommand(async () => (await call("overview", {})).home, t("Show the Library's folder"));

export const logCommand = (): Command => ({ ...folderCommand(logPath, t("Show the log file")), icon: FileText });

/** The window follows what the editor saves. `start` is the skill whose draft must be started first. */
export const editorCommand = (name: string, start?: string): Command => ({
  label: t("Open in my editor"),
  icon: SquareArrowOutUpRight,
  async run() {
    if (start && !(await act("edit", { skill: start }))) return;
    await saveAll();
    await openInEditor(name).catch(complain);
  },
});

async function folderOf({ id, name, has_draft }: Skill) {
  if (has_draft) return (await call("draft", { name })).path;
  const [folder] = (await call("show", { skill: id })).used_by.flatMap(({ links }) => links);
  if (!folder) throw new Error(t("{name} has no folder while no agent gets it.", { name }));
  return folder;
}

/** Only a draft and a version that agents get are folders on disk. */
export const outsideCommands = (skill: Skill): Commands => [
  editorCommand(skill.name, skill.has_draft ? undefined : skill.id),
  (skill.has_draft || skill.enabled) && folderCommand(() => folderOf(skill)),
];
