import { complain } from "../actions/act";
import type { Draft } from "../api/bindings";
import { call } from "../api/call";
import { openEditor, pointAt } from "../app/navigation";
import { closeDialogs } from "../kit/dialogs";
import { usePreferences } from "../kit/preferences";

/** Opens the editor from anywhere, at the draft's first conflict if it has one. */
export async function openDraft(name: string, path?: string) {
  const draft = await call("draft", { name }).catch(complain);
  if (!draft) return;
  closeDialogs();
  show(draft, path);
}

/** For a window that was closed in the editor. The draft may be gone by now. */
export async function reopenEditor() {
  const name = usePreferences.getState().editing;
  const draft = name && (await call("draft", { name }).catch(() => null));
  if (draft) show(draft);
}

function show({ name, conflicts }: Draft, path?: string) {
  pointAt(name);
  openEditor(name, conflicts[0] ?? path);
}
