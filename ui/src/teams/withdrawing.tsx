import { Ban, Undo2 } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { Version } from "../api/bindings";
import type { Commands } from "../commands/command";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Field, Input } from "../kit/inputs";
import { versionLabel } from "../text/format";
import { t } from "../text/i18n";

type Target = { skill: string; version: string; team: string };

function WithdrawDialog({ target }: { target: Target }) {
  const [reason, setReason] = useState("");
  const { refusal, onRefusal } = useRefusal();
  return (
    <Dialog
      title={t("Withdraw {skill} {version} from {team}?", { ...target, version: versionLabel(target.version) })}
      text={t(
        "Members move to the latest version that is not withdrawn. Anyone who pinned this one keeps it, and is warned.",
      )}
      submit={{
        label: t("Withdraw"),
        disabled: !reason.trim(),
        run: () => act("withdraw", { ...target, reason }, { onRefusal }),
      }}
    >
      <Field
        label={t("Reason")}
        help={t("Its files stay in the team's history. If it held a secret, change the secret.")}
      >
        <Input value={reason} onChange={setReason} />
      </Field>
      {refusal}
    </Dialog>
  );
}

/** `copies` are one version as teams have it. */
export const withdrawCommands = (skill: string, copies: Version[]): Commands =>
  copies.map(({ team, version, withdrawn }) => {
    const target = { skill, version, team: team ?? "" };
    return withdrawn
      ? { label: t("Restore in {team}", target), icon: Undo2, run: () => act("restore_withdrawn", target) }
      : {
          label: t("Withdraw from {team}…", target),
          icon: Ban,
          danger: true,
          run: () => openDialog(<WithdrawDialog target={target} />),
        };
  });
