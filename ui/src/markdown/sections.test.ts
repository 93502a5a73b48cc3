import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { sectionsOf } from "./sections";

const html = (text: string) =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, text)).trim();

const long = "Words. ".repeat(200);

test.each([
  ["headings", "# A\n\nOne\n\n## B\n\nTwo", 2],
  ["a fence", "````md\n```\n\n# No heading\n\n````\n\n# B", 2],
  ["an unclosed fence", "# A\n\n```\n\n# No heading", 1],
  ["a fence in a list", "- ```\n  a\n  ```\n\n# B\n\n```\n\n# No heading\n```", 2],
  ["a loose list", `1. ${long}\n\n2. Two\n\n   More\n\nAfter`, 2],
  ["a comment", "<!--\n\n# No heading\n\n-->\n\n# B", 2],
  ["a table", `${long}\n\n| a |\n|---|\n| b |`, 2],
  ["links defined elsewhere", "[a] [b]\n\n[b]: /first\n\n# B\n\n[b]\n\n[a]: /a\n[b]: /second", 2],
  ["a link defined in a quotation", "[a]\n\n# B\n\n> [a]: /a", 1],
  ["footnotes", "A[^1]\n\n# B\n\n[^1]: Note", 1],
  ["CRLF", "# A\r\n\r\nOne\r\n\r\n# B", 2],
])("%s: the parts give the same page as the whole", (_, text, count) => {
  const { sections, definitions } = sectionsOf(text);
  expect(sections).toHaveLength(count);
  expect(sections.map((section) => html(definitions + section.text)).join("\n")).toBe(html(text));
});

test("each part knows its line", () => {
  expect(sectionsOf("# A\n\nOne\n\n# B\n\n\n# C").sections.map(({ line }) => line)).toEqual([1, 5, 8]);
});

test("an edited document is cut as if it were new", () => {
  const pieces = ["# A\n\n", "```\n", "\n", "\n\n", "- item\n", "> q\n", "<!--", "-->", "[a]: /a\n", "    ", long];
  let seed = 7;
  const below = (limit: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  let text = `# Title\n\n${long}\n\n`.repeat(8);
  for (let edit = 0; edit < 400; edit++) {
    const at = below(text.length);
    text = text.slice(0, at) + pieces[below(pieces.length)] + text.slice(at + (edit % 3 ? 0 : below(300)));
    const edited = sectionsOf(text);
    sectionsOf("");
    expect(edited).toEqual(sectionsOf(text));
  }
});
