import { toggled } from "../kit/toggled";

/** `several` is empty unless the user has picked more than the skill at the cursor. */
export type Selection = { cursor: string | null; anchor: string | null; several: string[] };
export const NOTHING_SELECTED: Selection = { cursor: null, anchor: null, several: [] };

export type Gesture = "only" | "toggle" | "range";

/** The selection after a click or an arrow key on `id`, among the rows in `order`. */
export function select(now: Selection, id: string, gesture: Gesture, order: string[]): Selection {
  const anchor = [now.anchor, now.cursor].find((row) => row !== null && order.includes(row));
  if (gesture === "only" || !anchor) return { cursor: id, anchor: id, several: [] };
  if (gesture === "range") {
    const [from, to] = [order.indexOf(anchor), order.indexOf(id)];
    return { cursor: id, anchor, several: from === to ? [] : order.slice(Math.min(from, to), Math.max(from, to) + 1) };
  }
  const before = now.several.length > 0 ? now.several : [now.cursor ?? anchor];
  const after = toggled(before, [id], !before.includes(id));
  const cursor = after.at(-1) ?? id;
  return { cursor, anchor: cursor, several: after.length > 1 ? after : [] };
}
