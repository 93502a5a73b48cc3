import { diffArrays } from "diff";

const ENDING = /\r\n|\r|\n/g;

/** CodeMirror knows only `\n`. */
export const toEditorText = (stored: string) => stored.replace(ENDING, "\n");

/** Gives edited text the line endings of the file that it came from. In a file that mixes them, each line keeps its own. */
export function toStoredText(edited: string, stored: string): string {
  const endings = stored.match(ENDING) ?? [];
  const usual = endings[0] ?? "\n";
  if (endings.every((ending) => ending === usual)) return edited.replaceAll("\n", usual);

  const lines = edited.split("\n");
  const kept: (string | undefined)[] = [];
  let position = 0;
  let replaced: string[] = [];
  for (const { added, removed, count } of diffArrays(stored.split(ENDING), lines)) {
    const own = added ? replaced : endings.slice(position, position + count);
    if (!added) position += count;
    replaced = removed ? own : [];
    if (!removed) for (let line = 0; line < count; line++) kept.push(own[line]);
  }
  return lines.map((line, index) => (index === lines.length - 1 ? line : line + (kept[index] ?? usual))).join("");
}
