import { Info } from "lucide-react";
import type { ApprovalRequest } from "../api/bindings";
import { Dialog } from "../kit/Dialog";
import { ask } from "../kit/dialogs";
import { plural, t } from "../text/i18n";
import { AskedCard, asksForRights } from "./AskedCard";
import { whoEnforces } from "./access";

function titleOf(requests: ApprovalRequest[]) {
  const [only] = requests;
  if (!only || requests.length > 1) return plural(requests.length, "Approve {count} skill?", "Approve {count} skills?");
  return only.more ? t("{name} asks for more", { name: only.name }) : t("Approve {name}?", { name: only.name });
}

function textOf(requests: ApprovalRequest[]) {
  if (requests.some(({ more }) => more))
    return t("This version asks for the things marked as new. No agent gets it until you approve them.");
  return requests.some(({ findings }) => findings.length > 0)
    ? t("Read the flagged lines before your agents get them. They are hints, not a verdict.")
    : t("See what the project's agents would be able to do.");
}

function ApprovalDialog({ requests, approve }: { requests: ApprovalRequest[]; approve: () => void }) {
  return (
    <Dialog
      size="medium"
      title={titleOf(requests)}
      text={textOf(requests)}
      submit={{ label: t("Approve"), run: approve }}
    >
      {requests.some(asksForRights) && (
        <p className="row soft enforcement">
          <Info />
          <span>
            {whoEnforces()}{" "}
            {requests.some(({ rights }) => rights.tools.length > 0) && t("It may use allowed tools without asking.")}
          </span>
        </p>
      )}
      {requests.map((request) => (
        <AskedCard key={`${request.name} ${request.tree}`} request={request} />
      ))}
    </Dialog>
  );
}

/** Gives the consent to these versions, or null if the user declines. */
export const askApproval = (requests: ApprovalRequest[]) =>
  ask<{ trees: string[] }>((answer) => (
    <ApprovalDialog requests={requests} approve={() => answer({ trees: requests.map(({ tree }) => tree) })} />
  ));
