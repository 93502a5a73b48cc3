import { LanguageDescription } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { highlightCode } from "@lezer/highlight";
import { type ComponentProps, type ReactNode, useEffect, useMemo, useState } from "react";
import type { ExtraProps } from "react-markdown";
import { highlighter } from "../code/highlighter";
import { Diagram } from "./Diagram";

/** A longer one would take more than a frame at each key. */
const LONGEST_HIGHLIGHTED = 20_000;

function Highlighted({ code, language }: { code: string; language: LanguageDescription }) {
  const [support, setSupport] = useState(language.support);
  useEffect(() => {
    // A grammar that does not load leaves plain text.
    if (!support) language.load().then(setSupport, console.error);
  }, [language, support]);
  return useMemo(() => {
    if (!support) return code;
    const pieces: ReactNode[] = [];
    const add = (text: string, classes: string) =>
      pieces.push(
        classes ? (
          <span key={pieces.length} className={classes}>
            {text}
          </span>
        ) : (
          text
        ),
      );
    highlightCode(code, support.language.parser.parse(code), highlighter, add, () => pieces.push("\n"));
    return pieces;
  }, [code, support]);
}

export function CodeBlock({ node, children, ...attributes }: ComponentProps<"pre"> & ExtraProps) {
  const inner = node?.children[0]?.type === "element" ? node.children[0] : undefined;
  const name = /language-(\S+)/.exec(String(inner?.properties.className))?.[1]?.toLowerCase() ?? "";
  const code = inner?.children[0]?.type === "text" ? inner.children[0].value : "";
  const language =
    LanguageDescription.matchLanguageName(languages, name, false) ??
    LanguageDescription.matchFilename(languages, `code.${name}`);
  const block = (
    <pre {...attributes}>
      {language && name !== "text" && code.length < LONGEST_HIGHLIGHTED ? (
        <code>
          <Highlighted key={language.name} code={code} language={language} />
        </code>
      ) : (
        children
      )}
    </pre>
  );
  return name === "mermaid" ? (
    <Diagram code={code} line={node?.properties.dataLine}>
      {block}
    </Diagram>
  ) : (
    block
  );
}
