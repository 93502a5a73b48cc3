import { ShieldQuestionMark } from "lucide-react";
import { act } from "../actions/act";
import type { ApprovalRequest } from "../api/bindings";
import { useRead } from "../api/queries";
import { CommandItems } from "../commands/CommandItems";
import { useOffer } from "../commands/offers";
import { Menu, MenuLabel } from "../kit/Menu";
import { versionLabel } from "../text/format";
import { plural, t } from "../text/i18n";
import { askApproval } from "./ApprovalDialog";

async function review(requests: ApprovalRequest[]) {
  const consent = await askApproval(requests);
  if (consent) await act("approve", { skills: [...new Set(requests.map(({ name }) => name))] }, { consent });
}

/** For the status bar. */
export function WaitingVersions() {
  const waiting = useRead("approvals", {}).data?.waiting ?? [];
  const commands = waiting.map((request) => ({
    label: request.name,
    note: versionLabel(request.version),
    run: () => review([request]),
  }));
  useOffer({ heading: t("Waiting for your approval"), commands, minor: true });
  if (waiting.length === 0) return null;
  const button = (onClick?: () => void) => (
    <button type="button" className="warn" onClick={onClick}>
      <ShieldQuestionMark />
      {plural(waiting.length, "{count} to approve", "{count} to approve")}
    </button>
  );
  if (waiting.length === 1) return button(() => review(waiting));
  return (
    <Menu align="start" trigger={button()}>
      <MenuLabel text={t("Waiting for your approval")} />
      <CommandItems of={[...commands, { label: t("All of them…"), run: () => review(waiting) }]} />
    </Menu>
  );
}
