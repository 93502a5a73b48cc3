export type Anchor = { line: number; top: number };

/** The offset in a page for a line of its source, from where the page's blocks start. `anchors` are in line order. */
export function offsetForLine(anchors: Anchor[], line: number): number {
  const before = anchors.findLast((anchor) => anchor.line <= line);
  const after = anchors.find((anchor) => anchor.line > line);
  if (!before || !after) return before?.top ?? 0;
  return before.top + ((after.top - before.top) * (line - before.line)) / (after.line - before.line);
}
