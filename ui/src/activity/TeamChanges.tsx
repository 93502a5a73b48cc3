import { GitCompare } from "lucide-react";
import type { TeamChange } from "../api/bindings";
import { CompareDialog, Comparison } from "../diff/CompareDialog";
import { Button } from "../kit/Button";
import { openDialog } from "../kit/dialogs";
import { TwoLines } from "../kit/display";
import { Paged } from "../kit/Paged";
import { versionLabel } from "../text/format";
import { t } from "../text/i18n";

function Change({ change: { id, name, from, version, withdrew, author, notes } }: { change: TeamChange }) {
  const title =
    withdrew && from
      ? t("{author} withdrew {name} {version}", { author, name, version: versionLabel(from) })
      : t("{author} made {name} {version}", { author, name, version: versionLabel(version) });
  const compare = () =>
    openDialog(
      <CompareDialog title={title} text={notes}>
        <Comparison operation="diff" request={{ skill: id, from, to: version }} />
      </CompareDialog>,
    );
  return (
    <li className="row team-change">
      <TwoLines title={title} text={notes} />
      {from && (
        <Button compact look="ghost" icon={GitCompare} onClick={compare}>
          {t("Compare")}
        </Button>
      )}
    </li>
  );
}

/** Who changed what, under the sync that brought it. */
export function TeamChanges({ changes }: { changes: TeamChange[] }) {
  if (changes.length === 0) return null;
  return (
    <li className="team-changes">
      <Paged items={changes}>{(change) => <Change key={change.id + change.version} change={change} />}</Paged>
    </li>
  );
}
