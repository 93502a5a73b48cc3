import { act } from "../actions/act";
import type { AvailableUpdate } from "../api/bindings";
import { openEditor, revealSkill } from "../app/navigation";

/** Applies exactly what the last check found, then opens what needs the user: a conflict, or a merged draft. */
export async function applyUpdates(updates: AvailableUpdate[]) {
  const done = await act("update", { skills: updates.map(({ id }) => id), checked: true });
  const name = done?.conflicts[0]?.name ?? done?.merged[0];
  if (!name) return;
  revealSkill(name);
  openEditor(name, done?.conflicts[0]?.path);
}
