import { Check, FileDiff, KeyRound } from "lucide-react";
import { useCallback, useMemo, useRef } from "react";
import { useStore } from "zustand";
import { complain } from "../actions/act";
import { ProblemNotice } from "../actions/ProblemList";
import type { Problem } from "../api/bindings";
import { call } from "../api/call";
import { useKeys } from "../app/keys";
import { openEditor } from "../app/navigation";
import { CodeEditor, type CodeEditorHandle, type Mark } from "../code/CodeEditor";
import { NotText } from "../files/NotText";
import { isMarkdown } from "../files/tree";
import { Button } from "../kit/Button";
import { Notice } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { hintOf, messageOf, t } from "../text/i18n";
import { useBuffer } from "./buffers";
import type { FileBuffer } from "./FileBuffer";
import { Preview, type PreviewHandle } from "./Preview";
import { TextProblems } from "./TextProblems";
import type { Checked } from "./useChecked";

function SaveTrouble({ buffer }: { buffer: FileBuffer }) {
  const { clash, problem } = buffer.state;
  if (problem) {
    return (
      <ProblemNotice
        problem={problem}
        action={
          <Button compact onClick={clash ? buffer.keepMine : buffer.save}>
            {t("Try again")}
          </Button>
        }
      />
    );
  }
  const choices = (
    <>
      <Button compact onClick={buffer.keepMine}>
        {t("Keep my text")}
      </Button>
      <Button compact onClick={buffer.takeTheirs}>
        {t("Load the outside change")}
      </Button>
    </>
  );
  return (
    <Notice tone="warn" icon={FileDiff} actions={choices}>
      {t("This file was changed outside while you were typing. Saving waits for your choice.")}
    </Notice>
  );
}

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
  const { stored, text, unsaved, clash, problem } = useStore(buffer.store);
  const editor = useRef<CodeEditorHandle>(null);
  const preview = useRef<PreviewHandle>(null);
  const problems = checked?.problems;
  useKeys({ "mod+s": buffer.save });

  const fix = useCallback(
    ({ code }: Problem) =>
      buffer.transform(async (text) => (await call("fix_text", { name, text, code })).text).catch(complain),
    [buffer, name],
  );
  const marks = useMemo(
    () =>
      problems?.map(
        (found): Mark => ({
          line: found.line ?? 1,
          severity: found.severity === "error" ? "error" : "warning",
          message: `${messageOf(found)} ${hintOf(found)}`,
          fix: found.fixable ? { label: t("Fix"), run: () => void fix(found) } : undefined,
        }),
      ),
    [problems, fix],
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
        {unsaved && (clash || problem) && (
          <div className="items" role="alert">
            <SaveTrouble buffer={buffer} />
          </div>
        )}
        <Loaded read={{ data: stored, error: unsaved ? null : problem, refetch: buffer.reload }}>
          {(content) =>
            content.text === null ? (
              <NotText path={path} content={content} />
            ) : (
              <CodeEditor
                ref={editor}
                path={path}
                value={text}
                marks={marks}
                onChange={buffer.edit}
                onScroll={(position) => preview.current?.follow(position)}
              />
            )
          }
        </Loaded>
        {problems && <TextProblems problems={problems} onShow={(line) => editor.current?.goToLine(line)} onFix={fix} />}
      </div>
      {isMarkdown(path) && (
        <Preview ref={preview} place={place} checked={checked} text={path === "SKILL.md" && !checked ? "" : text} />
      )}
    </>
  );
}
