import { Check, KeyRound } from "lucide-react";
import { useCallback, useMemo, useRef, useState } from "react";
import { useStore } from "zustand";
import type { Problem } from "../api/bindings";
import { useKeys } from "../app/keys";
import { openEditor } from "../app/navigation";
import { CodeEditor, type CodeEditorHandle, type Mark } from "../code/CodeEditor";
import { NotText } from "../files/NotText";
import { isMarkdown } from "../files/tree";
import { Notice } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { hintOf, messageOf, t } from "../text/i18n";
import { keyOf, useBuffer } from "./buffers";
import { FoundElsewhere } from "./FoundElsewhere";
import { pastedImages } from "./images";
import { Preview, type PreviewHandle } from "./Preview";
import { pathCompletion } from "./pathCompletion";
import { SaveTrouble } from "./SaveTrouble";
import { TextProblems } from "./TextProblems";
import { fixesFor } from "./textFixes";
import type { Checked } from "./useChecked";

/** The first line of the instructions, after the header and any headings. */
const bodyStart = (text: string) => /^(---\n[\s\S]*?\n---\n)?(\s*#.*\n)*\s*/.exec(text)?.[0].length ?? 0;

/** `checked` is given for `SKILL.md` only. */
type Props = {
  name: string;
  path: string;
  files: string[];
  /** Why the file is private, if it is. */
  privacy?: Problem | null;
  checked: Checked | undefined;
};

export function FileEditor({ name, path, files, privacy, checked }: Props) {
  const buffer = useBuffer(name, path);
  const { stored, text, unsaved, isFromOutside, clash, problem } = useStore(buffer.store);
  const editor = useRef<CodeEditorHandle>(null);
  const preview = useRef<PreviewHandle>(null);
  const problems = checked?.problems;
  useKeys({ "mod+s": buffer.save });

  const latestFiles = useRef(files);
  latestFiles.current = files;
  const [extensions] = useState(() =>
    isMarkdown(path) ? [pathCompletion(path, () => latestFiles.current), pastedImages(name, path)] : [],
  );
  const typedName = checked?.fields?.name;
  const fixes = useCallback(
    (found: Problem) => fixesFor(found, { name, typedName, buffer }),
    [buffer, name, typedName],
  );
  const marks = useMemo(
    () =>
      problems?.map(
        (found): Mark => ({
          line: found.line ?? 1,
          severity: found.severity === "error" ? "error" : "warning",
          message: `${messageOf(found)} ${hintOf(found)}`,
          fixes: fixes(found),
        }),
      ),
    [problems, fixes],
  );
  const place = useMemo(
    () => ({ skill: name, version: "draft", path, files, openFile: (other: string) => openEditor(name, other) }),
    [name, path, files],
  );

  return (
    <>
      <div className="column grow editor-text">
        <header className="bar slim">
          <h2 className="eyebrow clip grow">{path}</h2>
          {stored?.text?.includes("\r\n") && (
            <span className="count" title={t("Its line endings are kept.")}>
              CRLF
            </span>
          )}
          <span className="row count save-state" role="status">
            {!unsaved && !problem && <Check />}
            {clash || problem ? unsaved && t("Not saved") : unsaved ? t("Saving…") : t("Saved")}
          </span>
        </header>
        {privacy && (
          <div className="items private-file">
            <Notice icon={KeyRound}>
              {messageOf(privacy)} {t("It stays out of versions and snapshots, unless you tick it when you publish.")}
            </Notice>
          </div>
        )}
        <SaveTrouble buffer={buffer} />
        <Loaded read={{ data: stored, error: unsaved ? null : problem, refetch: buffer.reload }}>
          {(content) =>
            content.text === null ? (
              <NotText path={path} content={content} />
            ) : (
              <CodeEditor
                ref={editor}
                path={path}
                value={text}
                isFromOutside={isFromOutside}
                memoryKey={keyOf(name, path)}
                firstCursor={path === "SKILL.md" ? bodyStart : undefined}
                extensions={extensions}
                alsoFound={({ query }) => <FoundElsewhere name={name} path={path} query={query} />}
                marks={marks}
                onChange={buffer.edit}
                onScroll={(position) => preview.current?.follow(position)}
              />
            )
          }
        </Loaded>
        {problems && (
          <TextProblems problems={problems} onShow={(line) => editor.current?.goToLine(line)} fixes={fixes} />
        )}
      </div>
      {isMarkdown(path) && (
        <Preview ref={preview} place={place} checked={checked} text={path === "SKILL.md" && !checked ? "" : text} />
      )}
    </>
  );
}
