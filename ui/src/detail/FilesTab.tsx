import { Eraser } from "lucide-react";
import { useEffect, useRef } from "react";
import type { SkillDetail } from "../api/bindings";
import { useRead } from "../api/queries";
import type { FilePlace } from "../app/navigation";
import { CodeEditor, type CodeEditorHandle } from "../code/CodeEditor";
import { toEditorText } from "../editor/lineEndings";
import { FileTree } from "../files/FileTree";
import { NotText } from "../files/NotText";
import type { TreeEntry } from "../files/tree";
import { IconButton } from "../kit/Button";
import { Loaded } from "../kit/Loaded";
import { Pane } from "../kit/Pane";
import { askToPurge } from "../secrets/PurgeDialog";
import { t } from "../text/i18n";

function SourceText({ file, text }: { file: FilePlace; text: string }) {
  const editor = useRef<CodeEditorHandle>(null);
  useEffect(() => {
    if (file.line) editor.current?.goToLine(file.line);
  }, [file]);
  return <CodeEditor ref={editor} path={file.path} value={toEditorText(text)} />;
}

type Props = {
  detail: SkillDetail;
  version: string | null;
  file: FilePlace;
  onOpen: (file: FilePlace) => void;
  canPurge?: boolean;
};

export function FilesTab({ detail, version, file: wanted, onOpen, canPurge }: Props) {
  const file = detail.files.includes(wanted.path) ? wanted : { path: "SKILL.md" };
  const read = useRead("read_file", { skill: detail.id, version, path: file.path });
  const purge = ({ path }: TreeEntry) => (
    <IconButton
      compact
      className="action"
      icon={Eraser}
      label={t("Purge {path} from every version…", { path })}
      onClick={() => askToPurge({ skill: detail.name, path })}
    />
  );
  return (
    <div className="columns grow files-tab">
      <Pane id="detail-files" label={t("Files")} initial="clamp(140px, 26%, 256px)" min={128}>
        <FileTree
          paths={detail.files}
          current={file.path}
          onOpen={(path) => onOpen({ path })}
          mark={({ path }) =>
            detail.executable.includes(path) && (
              <span className="count" title={t("Executable")}>
                +x
              </span>
            )
          }
          action={canPurge ? purge : undefined}
        />
      </Pane>
      <div className="column grow">
        <Loaded read={read}>
          {(content) =>
            content.image || content.text === null ? (
              <NotText path={file.path} content={content} />
            ) : (
              <SourceText file={file} text={content.text} />
            )
          }
        </Loaded>
      </div>
    </div>
  );
}
