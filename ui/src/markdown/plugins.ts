// What skills use beyond GitHub-flavoured Markdown, as plugins for remark.

import type { Nodes, Parent, Root } from "mdast";
import { examplesIn } from "./examples";

const ALERT = /^\[!(note|tip|important|warning|caution)\][ \t]*(\n|$)/i;

function walk(parent: Parent, visit: (node: Nodes, parent: Parent, index: number) => void) {
  for (const [index, node] of parent.children.entries()) {
    visit(node, parent, index);
    if ("children" in node) walk(node, visit);
  }
}

/** Gives a quotation that starts with `[!NOTE]` or the like its kind, in `data-alert`. */
export const alerts = () => (root: Root) =>
  walk(root, (node) => {
    const paragraph = node.type === "blockquote" ? node.children[0] : undefined;
    const first = paragraph?.type === "paragraph" ? paragraph.children[0] : undefined;
    const mark = first?.type === "text" && ALERT.exec(first.value);
    if (!mark) return;
    first.value = first.value.slice(mark[0].length);
    node.data = { hProperties: { dataAlert: mark[1]?.toLowerCase() } };
  });

const KEEPING_LINES = { hProperties: { className: ["keep-lines"] } };

/** An agent reads an example line by line, and so does a reader of any block of tags. */
export const keptLines = () => (root: Root, file: { value: unknown }) => {
  const examples = examplesIn(String(file.value));
  walk(root, (node, parent, index) => {
    const start = node.position?.start.offset ?? 0;
    const end = node.position?.end.offset ?? 0;
    if (node.type === "html" && ["root", "blockquote", "listItem"].includes(parent.type)) {
      const children = [{ type: "text" as const, value: node.value }];
      parent.children[index] = { type: "paragraph", children, position: node.position, data: KEEPING_LINES };
    } else if (node.type === "paragraph" && examples.some(({ from, to }) => from < end && start < to)) {
      node.data = KEEPING_LINES;
    }
  });
};
