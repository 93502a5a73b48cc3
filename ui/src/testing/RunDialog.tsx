import { type ReactNode, useState } from "react";
import { ProblemList, ProblemNotice } from "../actions/ProblemList";
import type { RunKind, Skill, SkillPart, TestOptions } from "../api/bindings";
import type { Request } from "../api/call";
import { useDryRun } from "../api/useDryRun";
import type { Choice } from "../detail/timeline";
import { Dialog } from "../kit/Dialog";
import { CheckRow, Field, Input, Select } from "../kit/inputs";
import { useSettled } from "../kit/useSettled";
import { formatList } from "../text/format";
import { plural, t } from "../text/i18n";
import { AgentChoice, useAgent } from "./AgentChoice";
import { startTest } from "./running";
import { NO_SKILL } from "./words";

function Tick({ label, checked, onChange }: { label: string; checked: boolean; onChange: (on: boolean) => void }) {
  return (
    <CheckRow className="row" label={label} checked={checked} onChange={onChange}>
      <span>{label}</span>
    </CheckRow>
  );
}

type Props<N extends "run_test" | "improve"> = {
  operation: N;
  skill: Skill;
  title: string;
  text: string;
  request: (agent: string, options: TestOptions) => Request<N>;
  /** What it runs, and the ticks that go with that. */
  fields: ReactNode;
  ticks?: ReactNode;
};

const numberIn = (typed: string) => (/^\d+$/.test(typed.trim()) ? Number(typed) : null);

/** Shows what a test will cost before it starts. */
function PlannedDialog<N extends "run_test" | "improve">({
  operation,
  skill,
  title,
  text,
  request,
  fields,
  ticks,
}: Props<N>) {
  const { agent, model } = useAgent();
  const [runs, setRuns] = useState("3");
  const [limit, setLimit] = useState("");
  const [connect, setConnect] = useState(false);
  const [approved, setApproved] = useState<string | null>(null);
  const settledModel = useSettled(model, 300);
  const options = { model: settledModel, runs: numberIn(runs), limit: numberIn(limit), alone: false, connect };
  const { plan: planned, task } = useDryRun(operation, request(agent?.id ?? "", options));
  const plan = planned?.plan;
  const isReady = plan !== undefined && (plan.approval === null || plan.approval === approved);
  const run = () =>
    void startTest(operation, skill.name, request(agent?.id ?? "", { ...options, model, approval: approved }));
  const cases = plan && [
    ...(plan.triggers > 0 ? [plural(plan.triggers, "{count} trigger case", "{count} trigger cases")] : []),
    ...(plan.tasks > 0 ? [plural(plan.tasks, "{count} task", "{count} tasks")] : []),
    ...(plan.questions > 0
      ? [plural(plan.questions, "up to {count} question to the model", "up to {count} questions to the model")]
      : []),
  ];
  const label = plan ? plural(plan.runs, "Start {count} run", "Start {count} runs") : t("Start");
  return (
    <Dialog
      size="medium"
      title={title}
      text={text}
      aside={cases && <span className="small soft test-cost">{formatList(cases)}</span>}
      submit={{ label, disabled: !isReady, run }}
    >
      <AgentChoice />
      <div className="test-fields">
        {fields}
        <Field label={t("Runs of each case")}>
          <Input inputMode="numeric" value={runs} onChange={setRuns} placeholder="3" />
        </Field>
        <Field label={t("At most, in all")}>
          <Input inputMode="numeric" value={limit} onChange={setLimit} placeholder={t("No limit")} />
        </Field>
      </div>
      <div className="stack tight">
        {ticks}
        <Tick
          label={t("Give tasks my MCP servers and this skill's connections")}
          checked={connect}
          onChange={setConnect}
        />
      </div>
      {task.problem && agent && (
        <div role="alert">
          <ProblemNotice problem={task.problem} />
        </div>
      )}
      {plan && <ProblemList problems={[...plan.unapproved, ...plan.notes]} />}
      {plan?.approval && (
        <Tick
          label={t("Approve that for this test")}
          checked={plan.approval === approved}
          onChange={(on) => setApproved(on ? plan.approval : null)}
        />
      )}
    </Dialog>
  );
}

/** `versions` are newest first. */
export function RunDialog({ skill, versions }: { skill: Skill; versions: Choice[] }) {
  const [version, setVersion] = useState(versions[0]?.value ?? "draft");
  const [other, setOther] = useState(versions[1]?.value ?? "");
  const [only, setOnly] = useState("");
  const [alone, setAlone] = useState(false);
  const options = versions.map(({ value, label }) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
  return (
    <PlannedDialog
      operation="run_test"
      skill={skill}
      title={t("Test {name}", { name: skill.name })}
      text={t("Each run starts your agent on your own login, and costs what a request to it costs.")}
      request={(agent, given) => ({
        skill: skill.id,
        agent,
        versions: other ? [other, version] : [version],
        options: { ...given, alone, only: (only || null) as RunKind | null },
      })}
      fields={
        <>
          <Field label={t("Version")}>
            <Select value={version} onChange={setVersion}>
              {options}
            </Select>
          </Field>
          <Field label={t("Compared with")}>
            <Select value={other} onChange={setOther}>
              <option value="">{t("Nothing")}</option>
              <option value={NO_SKILL}>{t("The agent with no skill")}</option>
              {options}
            </Select>
          </Field>
          <Field label={t("Cases")}>
            <Select value={only} onChange={setOnly}>
              <option value="">{t("All")}</option>
              <option value="trigger">{t("Trigger cases")}</option>
              <option value="task">{t("Tasks")}</option>
            </Select>
          </Field>
        </>
      }
      ticks={<Tick label={t("Run trigger cases without my other skills")} checked={alone} onChange={setAlone} />}
    />
  );
}

export function ImproveDialog({ skill }: { skill: Skill }) {
  const [part, setPart] = useState<SkillPart>("description");
  return (
    <PlannedDialog
      operation="improve"
      skill={skill}
      title={t("Improve {name}", { name: skill.name })}
      text={t(
        "Your agent writes a proposal from half of the cases, and it is scored on the other half. You then take it or not.",
      )}
      request={(agent, options) => ({ skill: skill.id, agent, part, options })}
      fields={
        <Field label={t("Rewrite")}>
          <Select value={part} onChange={(chosen) => setPart(chosen as SkillPart)}>
            <option value="description">{t("The description")}</option>
            <option value="instructions">{t("The instructions")}</option>
          </Select>
        </Field>
      }
    />
  );
}
