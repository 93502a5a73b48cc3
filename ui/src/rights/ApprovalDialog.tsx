import { FileSearch, Info } from "lucide-react";
import type { ApprovalRequest } from "../api/bindings";
import { useRead } from "../api/queries";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { ask, openDialog } from "../kit/dialogs";
import { Badge, Fact } from "../kit/display";
import { useShortPath } from "../kit/Path";
import { formatList, versionLabel } from "../text/format";
import { plural, t } from "../text/i18n";
import { whoEnforces } from "./access";
import { RightsFacts } from "./RightsFacts";
import { VersionDialog } from "./VersionDialog";

/** Names a project by its path, or without one the global scope. */
export function useScopeName() {
  const projects = useRead("projects", {}).data?.projects;
  const short = useShortPath();
  return (project: string | null) =>
    project === null ? t("Global") : (projects?.find(({ path }) => path === project)?.id ?? short(project));
}

function Asked({ request }: { request: ApprovalRequest }) {
  const { name, version, rights, more, scripts, global, projects } = request;
  const waiting = [...(global ? [null] : []), ...projects].map(useScopeName());
  return (
    <section className="card approval" aria-label={name}>
      <header className="card-row">
        <div className="row grow">
          <h3 className="clip">{name}</h3>
          <Badge>{versionLabel(version)}</Badge>
        </div>
        <Button compact icon={FileSearch} onClick={() => openDialog(<VersionDialog request={request} />)}>
          {more ? t("See the changes") : t("See the files")}
        </Button>
      </header>
      <dl className="facts">
        <RightsFacts rights={rights} more={more} scripts={scripts} />
        <Fact label={t("For")}>{formatList(waiting)}</Fact>
      </dl>
    </section>
  );
}

function titleOf(requests: ApprovalRequest[]) {
  const [only] = requests;
  if (!only || requests.length > 1) return plural(requests.length, "Approve {count} skill?", "Approve {count} skills?");
  return only.more ? t("{name} asks for more", { name: only.name }) : t("Approve {name}?", { name: only.name });
}

function ApprovalDialog({ requests, approve }: { requests: ApprovalRequest[]; approve: () => void }) {
  return (
    <Dialog
      size="medium"
      title={titleOf(requests)}
      text={
        requests.some(({ more }) => more)
          ? t("What is marked as new goes beyond what you approved. No agent gets it until you do.")
          : t("See what the project's agents would be able to do.")
      }
      submit={{ label: t("Approve"), run: approve }}
    >
      <p className="row soft enforcement">
        <Info />
        <span>
          {whoEnforces()}{" "}
          {requests.some(({ rights }) => rights.tools.length > 0) && t("It may use allowed tools without asking.")}
        </span>
      </p>
      {requests.map((request) => (
        <Asked key={`${request.name} ${request.tree}`} request={request} />
      ))}
    </Dialog>
  );
}

/** Gives the consent to these versions, or null if the user declines. */
export const askApproval = (requests: ApprovalRequest[]) =>
  ask<{ trees: string[] }>((answer) => (
    <ApprovalDialog requests={requests} approve={() => answer({ trees: requests.map(({ tree }) => tree) })} />
  ));
