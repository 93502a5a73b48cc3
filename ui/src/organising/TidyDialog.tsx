import { useState } from "react";
import { act } from "../actions/act";
import { ProblemList } from "../actions/ProblemList";
import type { TidyPlan, TidyStep } from "../api/bindings";
import type { Request } from "../api/call";
import { useRead } from "../api/queries";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Badge } from "../kit/display";
import { CheckRow } from "../kit/inputs";
import { Loaded } from "../kit/Loaded";
import { VirtualList } from "../kit/VirtualList";
import { budgetLabel } from "../sight/marks";
import { formatNumber, plural, t, textOf } from "../text/i18n";
import "./organising.css";

type Scene = Omit<Request<"tidy">, "keep">;

function Total({ plan: { budget, after, agent_name: agent } }: { plan: TidyPlan }) {
  if (!budget) return <p className="faint">{t("{agent} sets no limit on its listing.", { agent })}</p>;
  const rows = [
    { label: t("Now"), total: budget.wanted },
    { label: t("After tidying"), total: after },
  ];
  const percent = (part: number) => `${(100 * part) / Math.max(budget.wanted, budget.limit, 1)}%`;
  return (
    <div className="tidy-total" role="status">
      {rows.map(({ label, total }) => (
        <div key={label}>
          <span className="faint">{label}</span>
          <span className="budget-bar">
            <span className={total > budget.limit ? "warn" : "good"} style={{ width: percent(total) }} />
            <span className="budget-limit" title={t("The limit")} style={{ left: percent(budget.limit) }} />
          </span>
          <span className={total > budget.limit ? "medium warn" : "medium"}>{budgetLabel(total, budget)}</span>
        </div>
      ))}
    </div>
  );
}

function Step({ step, isKept, onKeep }: { step: TidyStep; isKept: boolean; onKeep: (keep: boolean) => void }) {
  return (
    <CheckRow
      className="item"
      label={t("Change {name}", { name: step.skill })}
      checked={!isKept}
      onChange={(on) => onKeep(!on)}
    >
      <span className="clip medium tidy-name">{step.skill}</span>
      <span className="clip grow faint">{textOf(step.wording)}</span>
      {isKept ? (
        <Badge>{t("Stays as it is")}</Badge>
      ) : (
        <Badge tone={step.project ? "accent" : undefined}>{step.project ? t("Moves there") : t("Manual-only")}</Badge>
      )}
      <span className="count tidy-saves">{isKept ? "" : `−${formatNumber(step.saves)}`}</span>
    </CheckRow>
  );
}

const KINDS = ["look_alike", "one_project", "least_used"];
const inOrder = (a: TidyStep, b: TidyStep) =>
  KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || a.skill.localeCompare(b.skill);

function TidyDialog(scene: Scene) {
  /** They stay in the list, so that they can be ticked again. */
  const [kept, setKept] = useState<TidyStep[]>([]);
  const keep = kept.map(({ skill }) => skill);
  const read = useRead("tidy_plan", { ...scene, keep }, { keep: true, fresh: true });
  const steps = read.data?.steps.filter(({ skill }) => !keep.includes(skill)) ?? [];
  const onKeep = (step: TidyStep, on: boolean) =>
    setKept(on ? [...kept, step] : kept.filter(({ skill }) => skill !== step.skill));
  return (
    <Dialog
      size="large"
      flush
      title={read.data ? t("Tidy the skills of {agent}", { agent: read.data.agent_name }) : t("Tidy")}
      text={t(
        "Nothing is removed, and you can still call a manual-only skill by name. Untick one to keep it as it is.",
      )}
      submit={{
        label: plural(steps.length, "Change {count} skill", "Change {count} skills"),
        disabled: steps.length === 0 || read.isFetching,
        run: () => act("tidy", { ...scene, keep }, { seen: read.data?.problems }),
      }}
    >
      <Loaded read={read}>
        {(plan) => (
          <div className="column grow" aria-busy={read.isFetching}>
            <div className="stack tight padded">
              <Total plan={plan} />
              <ProblemList problems={plan.problems} />
            </div>
            <VirtualList className="grow items" items={[...steps, ...kept].sort(inOrder)} estimate={28}>
              {(step) => (
                <Step
                  key={step.skill}
                  step={step}
                  isKept={keep.includes(step.skill)}
                  onKeep={(on) => onKeep(step, on)}
                />
              )}
            </VirtualList>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

export const openTidy = (scene: Scene = {}) => openDialog(<TidyDialog {...scene} />);
