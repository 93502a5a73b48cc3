import { useState } from "react";
import type { ApprovalRequest, SkillDetail } from "../api/bindings";
import { useRead } from "../api/queries";
import type { FilePlace } from "../app/navigation";
import { FilesTab } from "../detail/FilesTab";
import { DiffView } from "../diff/DiffView";
import { Dialog } from "../kit/Dialog";
import { Chips } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Tabs } from "../kit/Tabs";
import { Markdown } from "../markdown/Markdown";
import { ReviewReport } from "../sources/ReviewReport";
import { versionLabel } from "../text/format";
import { t } from "../text/i18n";

function Changes({ skill, from, to }: { skill: string; from: string; to: string }) {
  return (
    <div className="scroll grow padded">
      <Loaded read={useRead("diff", { skill, from, to })}>{(diff) => <DiffView diff={diff} />}</Loaded>
    </div>
  );
}

type Props = { request: ApprovalRequest; at?: FilePlace };

function Contents({ request, at, detail }: Props & { detail: SkillDetail }) {
  const { name, version, more, findings, global, projects } = request;
  const [tab, setTab] = useState<"changes" | "files">(more && findings.length === 0 ? "changes" : "files");
  const [file, setFile] = useState<FilePlace>(at ?? { path: "SKILL.md" });
  // Not the version before: several may have been published while it waited.
  const held = detail.used_by.find(({ project, version: has }) => {
    return (project ? projects.includes(project) : global) && has && has !== version && has !== "draft";
  })?.version;
  const files = <FilesTab detail={detail} version={version} file={file} onOpen={setFile} />;
  if (!held) return files;
  return (
    <Tabs
      label={t("Show")}
      value={tab}
      onChange={setTab}
      choices={[
        { id: "changes", label: t("Changes since {version}", { version: versionLabel(held) }) },
        { id: "files", label: t("Files"), count: detail.files.length },
      ]}
    >
      {tab === "files" ? files : <Changes skill={name} from={held} to={version} />}
    </Tabs>
  );
}

/** A refused write has fetched the version, but not put it in the Library. */
function Fetched({ request: { name, tree } }: { request: ApprovalRequest }) {
  return (
    <Loaded read={useRead("preview_found", { name, tree })}>
      {({ body, files, review }) => (
        <div className="stack scroll grow padded">
          <ReviewReport review={review} />
          <Chips mono items={files} />
          <Markdown text={body} />
        </div>
      )}
    </Loaded>
  );
}

/** A version that waits for approval, to read. */
export function VersionDialog({ request, at }: Props) {
  const { name, version } = request;
  const read = useRead("show", { skill: name, version });
  const isElsewhere = read.error !== null || (read.data && read.data.tree !== request.tree);
  return (
    <Dialog size="large" flush title={`${name} ${versionLabel(version)}`}>
      <div className="column grow version-files">
        {isElsewhere ? (
          <Fetched request={request} />
        ) : (
          <Loaded read={read}>{(detail) => <Contents request={request} at={at} detail={detail} />}</Loaded>
        )}
      </div>
    </Dialog>
  );
}
