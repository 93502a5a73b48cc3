import type { Updated } from "../api/bindings";
import { openEditor, revealSkill } from "../app/navigation";

/** Opens the draft that an update was merged into, at its first conflict. */
export function openMerged({ conflicts }: Updated, name: string) {
  revealSkill(name);
  openEditor(name, conflicts.find((conflict) => conflict.name === name)?.path);
}
