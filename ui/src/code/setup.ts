import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { markdown, markdownLanguage } from "@codemirror/lang-markdown";
import { python } from "@codemirror/lang-python";
import { yaml, yamlFrontmatter } from "@codemirror/lang-yaml";
import { bracketMatching, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { isMarkdown } from "../files/tree";
import { editorPhrases } from "../text/editorPhrases";
import { t } from "../text/i18n";
import { highlighter } from "./highlighter";
import { markdownKeys } from "./markdownKeys";
import "./code.css";

const LANGUAGES: [RegExp, () => Extension][] = [
  [
    /\.(md|markdown|mdx)$/i,
    () => yamlFrontmatter({ content: markdown({ base: markdownLanguage, codeLanguages: languages }) }),
  ],
  [/\.py$/i, python],
  [/\.([cm]?[jt]sx?|jsonc?)$/i, () => javascript({ typescript: true, jsx: true })],
  [/\.ya?ml$/i, yaml],
  [/\.(ba|z)?sh$/i, () => StreamLanguage.define(shell)],
];

function editing(path: string): Extension {
  return [
    history(),
    highlightActiveLineGutter(),
    drawSelection(),
    EditorState.allowMultipleSelections.of(true),
    // Fewer than four would not nest an item under a numbered one.
    indentUnit.of(isMarkdown(path) || path.endsWith(".py") ? "    " : "  "),
    isMarkdown(path) ? keymap.of(markdownKeys) : [closeBrackets(), bracketMatching(), keymap.of(closeBracketsKeymap)],
    keymap.of([indentWithTab]),
    EditorView.contentAttributes.of({
      "aria-description": t("Tab indents. Press Esc and then Tab to leave the text."),
    }),
  ];
}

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
    readOnly ? EditorState.readOnly.of(true) : editing(path),
    // Mod-Enter is the window's key for publishing.
    keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap, ...searchKeymap]),
  ];
}
