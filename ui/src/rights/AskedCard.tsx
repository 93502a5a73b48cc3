import { FileSearch } from "lucide-react";
import type { ApprovalRequest } from "../api/bindings";
import { useRead } from "../api/queries";
import type { FilePlace } from "../app/navigation";
import { Button } from "../kit/Button";
import { openDialog } from "../kit/dialogs";
import { Badge, Fact } from "../kit/display";
import { useShortPath } from "../kit/Path";
import { Findings } from "../sources/ReviewReport";
import { formatList, isTreeId, versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { RightsFacts } from "./RightsFacts";
import { VersionDialog } from "./VersionDialog";

/** Names a project by its path, or without one the global scope. */
export function useScopeName() {
  const projects = useRead("projects", {}).data?.projects;
  const short = useShortPath();
  return (project: string | null) =>
    project === null ? t("Global") : (projects?.find(({ path }) => path === project)?.id ?? short(project));
}

/** Whether agreeing to it approves rights, and not only its findings. */
export const asksForRights = ({ more, findings, rights, projects }: ApprovalRequest) =>
  more !== null || findings.length === 0 || (projects.length > 0 && rights.access !== "read");

/** All that the user agrees to with one version. */
export function AskedCard({ request }: { request: ApprovalRequest }) {
  const { name, version, rights, more, scripts, findings, global, projects } = request;
  const waiting = [...(global ? [null] : []), ...projects].map(useScopeName());
  const open = (at?: FilePlace) => openDialog(<VersionDialog request={request} at={at} />);
  return (
    <section className="card approval" aria-label={name}>
      <header className="card-row">
        <div className="row grow">
          <h3 className="clip">{name}</h3>
          {!isTreeId(version) && <Badge>{versionLabel(version)}</Badge>}
        </div>
        <Button compact icon={FileSearch} onClick={() => open()}>
          {more && findings.length === 0 ? t("See the changes") : t("See the files")}
        </Button>
      </header>
      {findings.length > 0 && (
        <div className="approval-findings">
          <Findings findings={findings} onOpen={open} />
        </div>
      )}
      {asksForRights(request) && (
        <dl className="facts">
          <RightsFacts rights={rights} more={more} scripts={scripts} />
          <Fact label={t("For")}>{formatList(waiting)}</Fact>
        </dl>
      )}
    </section>
  );
}
