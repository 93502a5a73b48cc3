import { tagHighlighter, tags } from "@lezer/highlight";
import "./syntax.css";

export const highlighter = tagHighlighter([
  { tag: [tags.heading, tags.strong], class: "syntax-strong" },
  { tag: tags.emphasis, class: "syntax-emphasis" },
  { tag: [tags.keyword, tags.definition(tags.propertyName), tags.link, tags.url], class: "syntax-key" },
  { tag: [tags.string, tags.monospace], class: "syntax-string" },
  { tag: [tags.number, tags.bool, tags.null, tags.labelName], class: "syntax-literal" },
  { tag: [tags.comment, tags.meta, tags.processingInstruction, tags.contentSeparator], class: "syntax-mark" },
]);
