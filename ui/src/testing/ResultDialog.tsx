import { ArrowLeft, Check, Trash2, TriangleAlert, X } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import { ProblemList } from "../actions/ProblemList";
import type { PassRate, RunKind, TestResult, TestRun } from "../api/bindings";
import { useRead } from "../api/queries";
import { DiffView } from "../diff/DiffView";
import { Button } from "../kit/Button";
import { classes } from "../kit/classes";
import { Dialog } from "../kit/Dialog";
import { openDialog, useCloseDialog } from "../kit/dialogs";
import { Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { formatMoment } from "../text/format";
import { formatNumber, plural, t } from "../text/i18n";
import { Transcript } from "./Transcript";
import { armLabel, formatShare, headline, outcomeText, settingOf } from "./words";
import "../matching/matching.css";
import "./testing.css";

const MARKS = {
  passed: { icon: Check, tone: "good" },
  failed: { icon: X, tone: "bad" },
  error: { icon: TriangleAlert, tone: "warn" },
};

function RunMarks({ runs, open, onOpen }: { runs: TestRun[]; open?: TestRun; onOpen: (run: TestRun) => void }) {
  return (
    <div className="row wrap run-marks">
      {runs.map((run) => {
        const { icon: Icon, tone } = MARKS[run.outcome];
        const label = t("Run {number}: {outcome}", { number: run.number, outcome: outcomeText(run) });
        return (
          <button
            key={run.number}
            type="button"
            className={tone}
            aria-label={label}
            title={label}
            aria-current={run === open}
            onClick={() => onOpen(run)}
          >
            <Icon />
          </button>
        );
      })}
    </div>
  );
}

function Rate({ of }: { of: PassRate | null }) {
  if (!of) return null;
  const percent = (share: number) => `${100 * share}%`;
  const cost = [
    of.tokens !== null && plural(of.tokens, "{count} token", "{count} tokens"),
    t("{seconds} s a run", { seconds: formatNumber(Math.round(of.seconds * 10) / 10) }),
  ];
  return (
    <div className="pass-rate">
      <p className="row">
        <strong>{formatShare(of.rate)}</strong>
        <span className="small faint" title={t("The 95% interval")}>
          {t("{low} to {high}", { low: formatShare(of.low), high: formatShare(of.high) })}
        </span>
      </p>
      <div className="interval" aria-hidden>
        <span style={{ left: percent(of.low), right: percent(1 - of.high) }} />
        <i style={{ left: percent(of.rate) }} />
      </div>
      <p className="small faint">{cost.filter(Boolean).join(" · ")}</p>
    </div>
  );
}

const runsOf = ({ runs }: TestResult, like: Pick<TestRun, "case" | "kind">, arm: number) =>
  runs.filter((run) => run.case === like.case && run.kind === like.kind && run.arm === arm);

function Cases({ result, kind, onOpen }: { result: TestResult; kind: RunKind; onOpen: (run: TestRun) => void }) {
  const { arms, cases, runs } = result;
  const rows = [...cases.entries()].filter(([at]) => runs.some((run) => run.case === at && run.kind === kind));
  if (rows.length === 0) return null;
  const columns = [...arms.entries()];
  return (
    <div className="card">
      <table className="requests test-cases">
        <thead>
          <tr>
            <th className="eyebrow">{kind === "task" ? t("Tasks") : t("Trigger cases")}</th>
            {columns.map(([place, arm]) => (
              <th key={place}>
                <p className="eyebrow">{armLabel(arm)}</p>
                <Rate of={kind === "task" ? arm.tasks : arm.triggers} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([at, { prompt, should_trigger }]) => (
            <tr key={at}>
              <td>
                <p className="selectable test-prompt">{prompt}</p>
                {kind === "trigger" && !should_trigger && <p className="small faint">{t("Should not match")}</p>}
              </td>
              {columns.map(([place]) => {
                const own = runsOf(result, { case: at, kind }, place);
                const fault = own.find(({ outcome }) => outcome !== "passed");
                return (
                  <td key={place}>
                    <RunMarks runs={own} onOpen={onOpen} />
                    {fault && <p className="small faint test-prompt">{outcomeText(fault)}</p>}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Summary({ result, onOpen }: { result: TestResult; onOpen: (run: TestRun) => void }) {
  const { comparison, stopped, notes, proposal, arms } = result;
  const { text, tone } = headline(result);
  const errors = arms.reduce((sum, arm) => sum + arm.errors, 0);
  return (
    <>
      <div className="test-verdict">
        <h2 className={classes(tone)}>{text}</h2>
        <p className="soft">
          {comparison && t("Cases that got better: {better}, worse: {worse}, the same: {same}.", comparison)}{" "}
          {comparison?.verdict === "not_enough_runs" && t("More cases help more than more runs of each.")}{" "}
          {errors > 0 &&
            plural(
              errors,
              "{count} run ended in an error, and is not counted.",
              "{count} runs ended in an error, and are not counted.",
            )}
        </p>
      </div>
      {stopped && <ProblemList problems={[stopped]} />}
      {proposal && (
        <Section title={t("Proposal")} text={t("It was scored on cases that it never saw.")}>
          <DiffView diff={proposal} />
        </Section>
      )}
      <Cases result={result} kind="trigger" onOpen={onOpen} />
      <Cases result={result} kind="task" onOpen={onOpen} />
      <ProblemList problems={notes} />
    </>
  );
}

function SideBySide({
  skill,
  result,
  first,
  onBack,
}: {
  skill: string;
  result: TestResult;
  first: TestRun;
  onBack: () => void;
}) {
  const [chosen, setChosen] = useState({ [first.arm]: first });
  const testCase = result.cases[first.case];
  return (
    <>
      <div>
        <Button compact look="ghost" icon={ArrowLeft} autoFocus onClick={onBack}>
          {t("All cases")}
        </Button>
      </div>
      <p className="selectable call-text medium">{testCase?.prompt}</p>
      <div className="test-sides">
        {[...result.arms.entries()].map(([place, arm]) => {
          const runs = runsOf(result, first, place);
          const run = chosen[place] ?? runs[0];
          return (
            <section key={place} className="stack tight" aria-label={armLabel(arm)}>
              <header className="row">
                <h2 className="grow">{armLabel(arm)}</h2>
                <RunMarks runs={runs} open={run} onOpen={(one) => setChosen({ ...chosen, [place]: one })} />
              </header>
              {run && <Transcript skill={skill} test={result.id} run={run} checks={testCase?.checks ?? []} />}
            </section>
          );
        })}
      </div>
    </>
  );
}

export function ResultDialog({ skill, name, test }: { skill: string; name: string; test: number }) {
  const read = useRead("test", { skill, test });
  const [open, setOpen] = useState<TestRun | null>(null);
  const close = useCloseDialog();
  const result = read.data;
  function remove() {
    close();
    openDialog(
      <Dialog
        title={t("Delete this test?")}
        text={t("Its results and transcripts cannot be brought back.")}
        submit={{ label: t("Delete"), run: () => act("delete_test", { skill, test }) }}
      />,
    );
  }
  const take = { label: t("Take it into the draft"), run: () => act("apply_proposal", { skill, test }) };
  return (
    <Dialog
      size="large"
      title={t("Test {number} of {name}", { number: test, name })}
      text={result && `${formatMoment(result.time)} · ${settingOf(result)}`}
      aside={
        <Button look="ghost" icon={Trash2} onClick={remove}>
          {t("Delete…")}
        </Button>
      }
      cancel={t("Close")}
      submit={result?.proposal ? take : undefined}
      actions={!result?.proposal && <Button onClick={close}>{t("Done")}</Button>}
    >
      <Loaded read={read}>
        {(answer) =>
          open ? (
            <SideBySide skill={skill} result={answer} first={open} onBack={() => setOpen(null)} />
          ) : (
            <Summary result={answer} onOpen={setOpen} />
          )
        }
      </Loaded>
    </Dialog>
  );
}
