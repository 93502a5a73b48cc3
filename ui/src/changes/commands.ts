import { EyeOff, FolderPlus, GitMerge, Pencil, RotateCcw, Upload, UserRoundPen } from "lucide-react";
import { act } from "../actions/act";
import { reportLeftAlone } from "../adopt/LeftAlone";
import type { ChangedFolder, NewFolder } from "../api/bindings";
import type { Command } from "../commands/command";
import { openDraft } from "../editor/openDraft";
import { linkFolder } from "../editor/ownFolder";
import { openPublish } from "../publish/PublishDialog";
import { t } from "../text/i18n";

/** The first is the likeliest. `isUnresolved`: a conflict waits, in the draft or for the way there. */
export function changedCommands(change: ChangedFolder, isUnresolved: boolean): Command[] {
  const { name, folder, files, in_draft } = change;
  const request = { skill: name, folder };
  const take = async () => (await act("take_changes", request)) && openDraft(name, files[0]);
  const publish = { label: t("Publish…"), icon: Upload, run: () => openPublish(name, [folder]) };
  const revert = { label: t("Revert"), icon: RotateCcw, run: () => act("revert", request) };
  const open = () => openDraft(name, files[0]);
  if (isUnresolved) return [{ label: t("Resolve"), icon: GitMerge, run: in_draft ? open : take }, revert];
  if (in_draft) return [publish, { label: t("Open the draft"), icon: Pencil, run: open }, revert];
  return [publish, { label: t("Edit in draft"), icon: Pencil, run: take }, revert];
}

export const leaveAlone = (found: NewFolder[]) => act("forget", { folders: found.map(({ folder }) => folder) });

export function newCommands(found: NewFolder): Command[] {
  async function adopt(own: boolean) {
    const adopted = await act("adopt", { skills: [found.folder], own });
    if (adopted) reportLeftAlone(adopted);
  }
  const alone = { label: t("Leave alone"), icon: EyeOff, run: () => leaveAlone([found]) };
  if (found.beside_drafts)
    return [{ label: t("Make it a draft"), icon: Pencil, run: () => linkFolder(found.folder) }, alone];
  return [
    { label: t("Adopt"), icon: FolderPlus, run: () => adopt(false) },
    ...(found.can_be_own ? [{ label: t("Make it my own skill"), icon: UserRoundPen, run: () => adopt(true) }] : []),
    alone,
  ];
}
