import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { markdown, markdownLanguage } from "@codemirror/lang-markdown";
import { python } from "@codemirror/lang-python";
import { yaml, yamlFrontmatter } from "@codemirror/lang-yaml";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import { editorPhrases } from "../text/editorPhrases";
import "./code.css";

const LANGUAGES: [RegExp, () => Extension][] = [
  [/\.(md|markdown|mdx)$/i, () => yamlFrontmatter({ content: markdown({ base: markdownLanguage }) })],
  [/\.py$/i, python],
  [/\.([cm]?[jt]sx?|jsonc?)$/i, () => javascript({ typescript: true, jsx: true })],
  [/\.ya?ml$/i, yaml],
  [/\.(ba|z)?sh$/i, () => StreamLanguage.define(shell)],
];

const highlighter = tagHighlighter([
  { tag: [tags.heading, tags.strong], class: "syntax-strong" },
  { tag: tags.emphasis, class: "syntax-emphasis" },
  { tag: [tags.keyword, tags.definition(tags.propertyName), tags.link, tags.url], class: "syntax-key" },
  { tag: [tags.string, tags.monospace], class: "syntax-string" },
  { tag: [tags.number, tags.bool, tags.null, tags.labelName], class: "syntax-literal" },
  { tag: [tags.comment, tags.meta, tags.processingInstruction, tags.contentSeparator], class: "syntax-mark" },
]);

/** What every editor in the window has. */
export function setup({ path, label, readOnly }: { path: string; label: string; readOnly: boolean }): Extension {
  return [
    lineNumbers(),
    highlightSpecialChars(),
    highlightSelectionMatches(),
    search({ top: true }),
    syntaxHighlighting(highlighter),
    LANGUAGES.find(([pattern]) => pattern.test(path))?.[1]() ?? [],
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    EditorState.phrases.of(editorPhrases()),
    readOnly ? EditorState.readOnly.of(true) : [history(), highlightActiveLineGutter()],
    // Mod-Enter is the window's key for publishing.
    keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap, ...searchKeymap]),
  ];
}
