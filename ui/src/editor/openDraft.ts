import { complain } from "../actions/act";
import { call } from "../api/call";
import { openEditor, pointAt } from "../app/navigation";
import { closeDialogs } from "../kit/dialogs";

/** Opens the editor from anywhere, at the draft's first conflict if it has one. */
export async function openDraft(name: string, path?: string) {
  const draft = await call("draft", { name }).catch(complain);
  if (!draft) return;
  closeDialogs();
  pointAt(name);
  openEditor(name, draft.conflicts[0] ?? path);
}
