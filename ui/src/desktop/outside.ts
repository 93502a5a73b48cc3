import { act, complain } from "../actions/act";
import type { Skill } from "../api/bindings";
import { call } from "../api/call";
import { logPath, openInEditor, showInFolder } from "../api/shell";
import { saveAll } from "../editor/buffers";

export const reveal = (path: string) => showInFolder(path).catch(complain);
export const revealLog = async () => reveal(await logPath());

/** Only a draft and a linked version are folders on disk. */
export const hasFolder = (skill: Skill) => skill.has_draft || (skill.enabled && skill.global);

async function folderOf({ id, name, has_draft }: Skill) {
  if (has_draft) return (await call("draft", { name })).path;
  return (await call("show", { skill: id })).used_by.flatMap(({ links }) => links)[0] ?? (await call("overview", {})).home;
}

export const revealSkillFolder = (skill: Skill) => folderOf(skill).then(reveal, complain);

/** Starts a draft if need be. The window follows what the editor saves. */
export async function editOutside({ id, name, has_draft }: Pick<Skill, "id" | "name" | "has_draft">) {
  if (!has_draft && !(await act("edit", { skill: id }))) return;
  await saveAll();
  await openInEditor(name).catch(complain);
}
