import { diffWordsWithSpace } from "diff";
import type { DiffLine } from "../api/bindings";

export type Span = { start: number; text: string; changed: boolean };
export type MarkedLine = DiffLine & { spans: Span[] };

function spansOf(parts: { value: string; added: boolean; removed: boolean }[]): Span[] {
  const differs = parts.map(({ added, removed }) => added || removed);
  const spans: Span[] = [];
  for (const [index, { value }] of parts.entries()) {
    // The space or the dot between two changed words belongs to the change.
    const isJoint = /^(\s*|\p{P})$/u.test(value);
    const changed = Boolean(differs[index] || (isJoint && differs[index - 1] && differs[index + 1]));
    const last = spans.at(-1);
    if (last?.changed === changed) last.text += value;
    else spans.push({ start: last ? last.start + last.text.length : 0, text: value, changed });
  }
  return spans;
}

/** Carriage returns matter, and show, only where some lines have one and others do not. */
function showEndings(lines: DiffLine[]): DiffLine[] {
  const mixed = lines.some(({ text }) => !text.endsWith("\r"));
  return lines.map((line) => ({ ...line, text: line.text.replace(/\r$/, mixed ? "␍" : "") }));
}

/** Marks the words that differ between each removed line and the added line that takes its place. */
export function markWords(lines: DiffLine[]): MarkedLine[] {
  const marked = showEndings(lines).map((line) => ({
    ...line,
    spans: [{ start: 0, text: line.text, changed: false }],
  }));
  let removed: MarkedLine[] = [];
  for (const line of marked) {
    if (line.new === null) removed.push(line);
    else if (line.old !== null) removed = [];
    else {
      const before = removed.shift();
      const parts = before && diffWordsWithSpace(before.text, line.text, { maxEditLength: 100 });
      if (!before || !parts) continue;
      const shared = parts.reduce((sum, part) => sum + (part.added || part.removed ? 0 : part.value.trim().length), 0);
      // Lines with little in common read better whole than as confetti.
      if (shared < Math.min(before.text.length, line.text.length) / 3) continue;
      before.spans = spansOf(parts.filter((part) => !part.added));
      line.spans = spansOf(parts.filter((part) => !part.removed));
    }
  }
  return marked;
}
