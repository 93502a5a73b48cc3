import { Ban, Undo2 } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { Version } from "../api/bindings";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Field, Input } from "../kit/inputs";
import { MenuItem } from "../kit/Menu";
import { versionLabel } from "../text/format";
import { t } from "../text/i18n";

type Target = { skill: string; version: string; team: string };

function WithdrawDialog({ target }: { target: Target }) {
  const [reason, setReason] = useState("");
  const { refusal, onRefusal } = useRefusal();
  return (
    <Dialog
      title={t("Withdraw {skill} {version} from {team}?", { ...target, version: versionLabel(target.version) })}
      text={t("Members move to the latest version that stands. Pins keep this one, with a warning.")}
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

/** For a version's menu. `copies` are that version as teams have it. */
export function WithdrawItems({ skill, copies }: { skill: string; copies: Version[] }) {
  return copies.map(({ team, version, withdrawn }) => {
    const target = { skill, version, team: team ?? "" };
    return withdrawn ? (
      <MenuItem
        key={`${team}/${version}`}
        icon={Undo2}
        label={t("Restore in {team}", target)}
        onSelect={() => act("restore_withdrawn", target)}
      />
    ) : (
      <MenuItem
        key={`${team}/${version}`}
        danger
        icon={Ban}
        label={t("Withdraw from {team}…", target)}
        onSelect={() => openDialog(<WithdrawDialog target={target} />)}
      />
    );
  });
}
