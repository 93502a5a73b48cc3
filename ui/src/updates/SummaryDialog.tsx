import { ChevronRight, GitMerge } from "lucide-react";
import { useState } from "react";
import { undo } from "../actions/act";
import { ProblemList } from "../actions/ProblemList";
import type { AvailableUpdate, Problem, Updated } from "../api/bindings";
import { useRead } from "../api/queries";
import { DiffView } from "../diff/DiffView";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { useCloseDialog } from "../kit/dialogs";
import { Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Paged } from "../kit/Paged";
import { plural, t } from "../text/i18n";
import { Commits } from "./Commits";
import { openMerged } from "./openMerged";
import { UpdateFacts } from "./UpdateFacts";
import { extentOf } from "./words";

function Changes({ update: { id, from, to } }: { update: AvailableUpdate }) {
  return <Loaded read={useRead("diff", { skill: id, from, to })}>{(diff) => <DiffView diff={diff} />}</Loaded>;
}

/** One line, which opens on the commits and the diff. */
function Row({ update }: { update: AvailableUpdate }) {
  const [open, setOpen] = useState(false);
  return (
    <details className="applied" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="card-row">
        <ChevronRight />
        <span className="clip medium">{update.name}</span>
        <span className="clip grow faint">{update.commits[0]?.subject}</span>
        <span className="count">{extentOf(update)}</span>
      </summary>
      {open && (
        <div className="stack tight applied-details">
          <UpdateFacts update={update} />
          <Commits update={update} />
          {update.to && <Changes update={update} />}
        </div>
      )}
    </details>
  );
}

type WaitingProps = { name: string; done: Updated; problems: Problem[] };

/** Why agents lack an update, and the way on. */
function Waiting({ name, done, problems }: WaitingProps) {
  const close = useCloseDialog();
  const hasConflict = done.conflicts.some((conflict) => conflict.name === name);
  const open = () => {
    close();
    openMerged(done, name);
  };
  return (
    <div className="stack tight applied-details">
      <ProblemList problems={problems} onFixed={close} />
      {(hasConflict || done.merged.includes(name)) && (
        <div className="row">
          <Button compact icon={GitMerge} onClick={open}>
            {hasConflict ? t("Resolve") : t("Open the editor")}
          </Button>
        </div>
      )}
    </div>
  );
}

function titleOf(updated: number, waiting: number) {
  if (waiting === 0 && updated > 0) return plural(updated, "Updated {count} skill", "Updated {count} skills");
  if (waiting === 0) return t("No skill has changed");
  return plural(waiting, "{count} update has not reached your agents", "{count} updates have not reached your agents");
}

export function SummaryDialog({ done }: { done: Updated }) {
  const close = useCloseDialog();
  const { undelivered, operation } = done;
  const gone = done.updated.filter(({ to }) => to === null);
  const waiting = done.updated.filter(({ name, to }) => to !== null && undelivered.includes(name));
  const updated = done.updated.filter(({ name, to }) => to !== null && !undelivered.includes(name));
  const problems = [...done.failures, ...done.warnings.filter(({ code }) => code !== "approved")];
  const about = (name: string) => problems.filter(({ skill }) => skill === name);
  const groups = [
    { title: t("Waiting"), updates: waiting },
    { title: t("Updated"), updates: updated },
    { title: t("Deleted from their source, and kept"), updates: gone },
  ].filter(({ updates }) => updates.length > 0);

  return (
    <Dialog
      size="medium"
      title={titleOf(updated.length, waiting.length)}
      text={t("Open a row to see what changed.")}
      aside={
        operation !== null && (
          <Button look="ghost" onClick={async () => (await undo(operation)) && close()}>
            {t("Undo")}
          </Button>
        )
      }
      actions={
        <Button look="primary" onClick={close}>
          {t("Done")}
        </Button>
      }
    >
      {groups.map(({ title, updates }) => (
        <Section key={title} title={title}>
          <div className="card applied-list">
            <Paged items={updates}>
              {(update) => (
                <li key={update.id}>
                  <Row update={update} />
                  {updates === waiting && <Waiting name={update.name} done={done} problems={about(update.name)} />}
                </li>
              )}
            </Paged>
          </div>
        </Section>
      ))}
      <ProblemList problems={problems.filter(({ skill }) => !waiting.some(({ name }) => name === skill))} />
    </Dialog>
  );
}
