import { commonmarkLanguage } from "@codemirror/lang-markdown";
import { TreeFragment } from "@lezer/common";
import { shared } from "../kit/shared";
import { examplesIn } from "./examples";

/** `line` is the one that it starts at. */
export type Section = { text: string; line: number };

/** About as much as can be rendered within a frame, with time to spare. */
const SIZE = 800;

// Only the blocks matter here, and finding them alone is many times quicker.
const INLINE = ["Escape", "Entity", "InlineCode", "HTMLTag", "Emphasis", "HardBreak", "Link", "Image", "LinkEnd"];
type Parser = typeof commonmarkLanguage.parser & { configure: (change: { remove: string[] }) => Parser };
const parser = (commonmarkLanguage.parser as Parser).configure({ remove: INLINE });

/** Even the blocks of a longer document take too long to find at each key. */
const LONGEST_CUT = 500_000;

const FOOTNOTE = /\[\^[^\]\n]{1,200}\]:/;

export function countLines(text: string) {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The one range outside which two texts are the same, to within a step. */
function changeBetween(before: string, after: string) {
  const [step, shorter] = [256, Math.min(before.length, after.length)];
  let [start, end] = [0, 0];
  while (start + step <= shorter && after.startsWith(before.slice(start, start + step), start)) start += step;
  const endsAlike = () => after.endsWith(before.slice(-end - step, before.length - end), after.length - end);
  while (start + end + step <= shorter && endsAlike()) end += step;
  return { fromA: start, toA: before.length - end, fromB: start, toB: after.length - end };
}

let last: { text: string; fragments: readonly TreeFragment[] } = { text: "", fragments: [] };

/** While someone types, the next text is nearly the last, and only the blocks that differ are parsed. */
function blocksOf(text: string) {
  const tree = parser.parse(text, TreeFragment.applyChanges(last.fragments, [changeBetween(last.text, text)]));
  last = { text, fragments: TreeFragment.addTree(tree) };
  return tree;
}

/**
 * Cuts a document into parts that look the same whether they are rendered apart or together, so that an edit costs
 * only its own part. Each needs the document's link `definitions` before it.
 */
export const sectionsOf = shared((document: string): { sections: Section[]; definitions: string } => {
  const text = document.replace(/\r\n?/g, "\n");
  const whole = { sections: [{ text, line: 1 }], definitions: "" };
  // Footnotes are numbered and gathered across the whole document.
  if (text.length > LONGEST_CUT || FOOTNOTE.test(text)) return whole;
  const starts = [0];
  const examples = examplesIn(text);
  let definitions = "";
  let isWhole = false;
  const cursor = blocksOf(text).cursor();
  for (let more = cursor.firstChild(); more; more = cursor.nextSibling()) {
    const { name, from, to } = cursor;
    if (name === "LinkReference") definitions += `${text.slice(from, to)}\n\n`;
    // A link that is defined inside a list or a quotation holds everywhere too, but cannot be lifted out.
    else if (/List|Blockquote/.test(name) && text.slice(from, to).includes("]:"))
      cursor.node.cursor().iterate((inner) => {
        if (inner.name === "LinkReference") isWhole = true;
      });
    const isDue = name.startsWith("ATXHeading") || from - (starts.at(-1) ?? 0) > SIZE;
    const canCut = isDue && from > 1 && text.startsWith("\n\n", from - 2);
    if (canCut && !examples.some((example) => example.from < from && from < example.to)) starts.push(from);
  }
  if (isWhole) return whole;
  let next = 1;
  const sections = starts.map((from, index) => {
    const section = { text: text.slice(from, starts[index + 1]), line: next };
    next += countLines(section.text);
    return section;
  });
  return { sections, definitions };
});

/** Whether an edit anywhere in it can be shown in the frame of its key. */
export const isQuickToShow = (document: string) =>
  document.length < 100_000 && sectionsOf(document).sections.every(({ text }) => text.length < 5 * SIZE);
