import { ChevronRight, CircleCheck, CircleX, FlaskConical, TriangleAlert } from "lucide-react";
import type { TestResult } from "../api/bindings";
import { classes } from "../kit/classes";
import { openDialog } from "../kit/dialogs";
import { Badge, TwoLines } from "../kit/display";
import { Paged } from "../kit/Paged";
import { formatMoment, formatRecent } from "../text/format";
import { ResultDialog } from "./ResultDialog";
import { headline, settingOf } from "./words";
import "./testing.css";

const ICONS = { good: CircleCheck, bad: CircleX, warn: TriangleAlert, accent: FlaskConical };

type Props = { skill: string; name: string };

const show = ({ skill, name }: Props, test: TestResult) =>
  openDialog(<ResultDialog skill={skill} name={name} test={test.id} />);

export function ResultList({ tests, ...props }: Props & { tests: TestResult[] }) {
  return (
    <div className="card test-list">
      <Paged items={tests}>
        {(test) => {
          const { text, tone } = headline(test);
          const Icon = ICONS[tone ?? "accent"];
          return (
            <li key={test.id}>
              <button type="button" className="card-row" onClick={() => show(props, test)}>
                <Icon className={classes(tone ?? "faint")} />
                <TwoLines title={text} text={settingOf(test)} />
                <span className="count" title={formatMoment(test.time)}>
                  {formatRecent(test.time)}
                </span>
                <ChevronRight className="faint" />
              </button>
            </li>
          );
        }}
      </Paged>
    </div>
  );
}

/** The latest test of a version with each agent, for the timeline. */
export function VersionVerdicts({ tests, version, ...props }: Props & { tests: TestResult[]; version: string }) {
  const own = tests.filter(
    ({ arms }) => arms.at(-1)?.version === version && arms.some(({ passed, failed }) => passed + failed > 0),
  );
  const latest = own.filter(
    (test) => own.find(({ agent, arms }) => agent === test.agent && arms.length === test.arms.length) === test,
  );
  if (latest.length === 0) return null;
  return (
    <div className="row wrap version-verdicts">
      {latest.map((test) => (
        <button key={test.id} type="button" title={settingOf(test)} onClick={() => show(props, test)}>
          <Badge tone={headline(test).tone} icon={FlaskConical}>
            {`${headline(test).text} · ${test.agent_name}`}
          </Badge>
        </button>
      ))}
    </div>
  );
}
