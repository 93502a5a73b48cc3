import { FolderX } from "lucide-react";
import { useMemo } from "react";
import { useStore } from "zustand";
import { FixButtons } from "../actions/ProblemList";
import type { Draft } from "../api/bindings";
import { useRead } from "../api/queries";
import { useKeys } from "../app/keys";
import { Empty } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Pane } from "../kit/Pane";
import { openPublish } from "../publish/PublishDialog";
import { hintOf, messageOf, t } from "../text/i18n";
import { unsavedFiles, useBuffer } from "./buffers";
import { ConflictView } from "./ConflictView";
import { DescriptionPanel } from "./DescriptionPanel";
import { useShownInStatusBar } from "./DraftErrors";
import { DraftFiles } from "./DraftFiles";
import { EditorBar } from "./EditorBar";
import { FileEditor } from "./FileEditor";
import { HeaderForm } from "./HeaderForm";
import { useChecked } from "./useChecked";
import "./editor.css";

function Workspace({ draft, wanted }: { draft: Draft; wanted: string }) {
  const { name, conflicts } = draft;
  const files = useMemo(
    () => draft.files.filter(({ change }) => change !== "removed").map(({ path }) => path),
    [draft.files],
  );
  // A file that is deleted outside stays open while it holds unsaved typing.
  const exists =
    [...files, ...conflicts].includes(wanted) ||
    unsavedFiles().some((file) => file.name === name && file.path === wanted);
  const path = exists ? wanted : "SKILL.md";

  const skillFile = useBuffer(name, "SKILL.md");
  const lastChecked = useChecked(skillFile, name, files);
  const isUnreadable = useStore(skillFile.store, ({ problem, unsaved }) => problem !== null && !unsaved);
  const checked = isUnreadable ? undefined : lastChecked;
  const problems = useRead("doctor", isUnreadable ? {} : null).data?.problems;
  const missing = problems?.find(({ code, skill }) => code === "draft_missing" && skill === name);

  useShownInStatusBar(draft, checked);

  if (isUnreadable && missing && path === "SKILL.md") {
    return (
      <Empty icon={FolderX} title={messageOf(missing)} text={hintOf(missing)}>
        <FixButtons problem={missing} />
      </Empty>
    );
  }
  return (
    <div className="columns grow">
      <Pane
        id="draft-files"
        label={t("Files and frontmatter")}
        className="editor-side"
        initial="clamp(200px, 16vw, 288px)"
        min={176}
      >
        <DraftFiles draft={draft} files={files} current={path} />
        <HeaderForm buffer={skillFile} checked={checked} locked={conflicts.includes("SKILL.md")} />
      </Pane>
      {conflicts.includes(path) ? (
        <ConflictView key={path} draft={draft} path={path} />
      ) : (
        <div className="column grow">
          {path === "SKILL.md" && checked && <DescriptionPanel name={name} buffer={skillFile} checked={checked} />}
          <div className="columns grow">
            <FileEditor
              key={path}
              name={name}
              path={path}
              files={files}
              privacy={draft.files.find((file) => file.path === path)?.private}
              checked={path === "SKILL.md" ? checked : undefined}
            />
          </div>
        </div>
      )}
    </div>
  );
}

export function EditorView({ name, path }: { name: string; path: string }) {
  const read = useRead("draft", { name });
  useKeys({ "mod+enter": () => openPublish(name) });
  return (
    <section className="column grow" aria-label={t("Editor")}>
      <EditorBar name={name} draft={read.error ? undefined : read.data} />
      <Loaded read={read}>{(draft) => <Workspace draft={draft} wanted={path} />}</Loaded>
    </section>
  );
}
