import { act } from "../actions/act";
import { pick } from "../api/shell";
import { openEditor, revealSkill } from "../app/navigation";
import { t } from "../text/i18n";

/** Makes a skill's folder its draft, or those of all the skills in a folder. */
export async function linkFolder(folder: string, skill?: string) {
  const [first, ...others] = (await act("link_draft", { folder, skill }))?.names ?? [];
  if (!first) return;
  revealSkill(first);
  if (others.length === 0) openEditor(first);
}

export async function pickOwnFolder(skill?: string) {
  const title = skill
    ? t("Choose the folder of {name}, or one to put it in", { name: skill })
    : t("Choose a skill's folder, or the folder that holds your skills");
  const folder = await pick("folder", title);
  if (folder) await linkFolder(folder, skill);
}
