import { commonmarkLanguage } from "@codemirror/lang-markdown";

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

export const countLines = (text: string) => text.split("\n").length - 1;

/**
 * Cuts a document into parts that look the same whether they are rendered apart or together, so that an edit costs
 * only its own part. Each needs the document's link `definitions` before it.
 */
export function sectionsOf(document: string): { sections: Section[]; definitions: string } {
  const text = document.replace(/\r\n?/g, "\n");
  const whole = { sections: [{ text, line: 1 }], definitions: "" };
  // Footnotes are numbered and gathered across the whole document.
  if (text.length > LONGEST_CUT || FOOTNOTE.test(text)) return whole;
  const starts = [0];
  let definitions = "";
  let isWhole = false;
  const cursor = parser.parse(text).cursor();
  for (let more = cursor.firstChild(); more; more = cursor.nextSibling()) {
    const { name, from, to } = cursor;
    if (name === "LinkReference") definitions += `${text.slice(from, to)}\n\n`;
    // A link that is defined inside a list or a quotation holds everywhere too, but cannot be lifted out.
    else if (/List|Blockquote/.test(name) && text.slice(from, to).includes("]:"))
      cursor.node.cursor().iterate((inner) => {
        if (inner.name === "LinkReference") isWhole = true;
      });
    const isDue = name.startsWith("ATXHeading") || from - (starts.at(-1) ?? 0) > SIZE;
    if (isDue && from > 1 && text.startsWith("\n\n", from - 2)) starts.push(from);
  }
  if (isWhole) return whole;
  let next = 1;
  const sections = starts.map((from, index) => {
    const section = { text: text.slice(from, starts[index + 1]), line: next };
    next += countLines(section.text);
    return section;
  });
  return { sections, definitions };
}
