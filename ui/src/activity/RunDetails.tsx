import { MessageCircleQuestion, Terminal } from "lucide-react";
import type { Run, RunCall, RunSkill, TaskStatus } from "../api/bindings";
import { useRead } from "../api/queries";
import { showInFolder } from "../api/shell";
import { Button } from "../kit/Button";
import { Badge, Chips, Disclosure, Fact, Notice, type Tone } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { formatTime, versionLabel } from "../text/format";
import { plural, t } from "../text/i18n";
import { CallList } from "../usage/CallList";
import { openQuestion, useQuestions } from "./Questions";
import { openRunCommand } from "./RunCommand";

const versions = (skills: RunSkill[]) => skills.map(({ name, version }) => `${name} ${versionLabel(version)}`);

const statusOf = (status: TaskStatus): [string, Tone] =>
  ({
    in_progress: [t("in progress"), "accent"],
    blocked: [t("blocked"), "warn"],
    done: [t("done"), "good"],
    failed: [t("failed"), "bad"],
  })[status] as [string, Tone];

/** A text that was cut, or a refusal, is no JSON. */
function laidOut(text: string) {
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return text;
  }
}

function Call({ call: { tool, time, result, failed, ...call }, isRunning }: { call: RunCall; isRunning: boolean }) {
  return (
    <li>
      <details className="run-call">
        <summary className="row">
          <code className="medium">{tool}</code>
          <code className="clip grow faint">{call.arguments === "{}" ? "" : call.arguments}</code>
          {failed && <Badge tone="bad">{t("refused")}</Badge>}
          {result === null && <Badge tone="warn">{isRunning ? t("waiting") : t("never answered")}</Badge>}
          <time className="count">{formatTime(time)}</time>
        </summary>
        <dl className="facts">
          <Fact label={t("Arguments")}>
            <pre className="plain-text">{laidOut(call.arguments)}</pre>
          </Fact>
          <Fact label={t("Result")}>{result !== null && <pre className="plain-text">{laidOut(result)}</pre>}</Fact>
        </dl>
      </details>
    </li>
  );
}

function Values({ of }: { of: Record<string, unknown> }) {
  return Object.entries(of).map(([name, value]) => (
    <p key={name} className="run-value">
      <code className="faint">{name}</code> {typeof value === "string" ? value : JSON.stringify(value)}
    </p>
  ));
}

function Status({ status, note }: { status: TaskStatus | null; note: string }) {
  const [label, tone] = status ? statusOf(status) : [];
  return (
    <>
      {label && <Badge tone={tone}>{label}</Badge>} {note}
    </>
  );
}

export function RunDetails({ run }: { run: Run }) {
  const read = useRead("get_run", { run: run.id });
  const questions = useQuestions().filter((question) => question.run === run.id);
  const has = (values: object) => Object.keys(values).length > 0;
  return (
    <div className="run-details stack">
      {questions.map((question) => (
        <Notice
          key={question.id}
          tone="warn"
          icon={MessageCircleQuestion}
          actions={
            <Button compact onClick={() => openQuestion(question)}>
              {t("Answer…")}
            </Button>
          }
        >
          {question.text}
        </Notice>
      ))}
      <Loaded read={read}>
        {({ task, global_skills, calls, skill_calls }) => (
          <>
            <dl className="facts">
              <Fact label={t("Goal")}>{task.goal && <p className="run-value">{task.goal}</p>}</Fact>
              <Fact label={t("Skills")}>
                <div className="stack tight">
                  {run.skills.length > 0 ? <Chips items={versions(run.skills)} /> : t("None of the project's own")}
                  {global_skills.length > 0 && (
                    <Disclosure summary={plural(global_skills.length, "{count} global skill", "{count} global skills")}>
                      <Chips items={versions(global_skills)} />
                    </Disclosure>
                  )}
                </div>
              </Fact>
              <Fact label={t("Connections")} list={run.connections} />
              <Fact label={t("Inputs")}>{has(task.inputs) && <Values of={task.inputs} />}</Fact>
              <Fact label={t("Assets")} list={task.assets.filter(({ path }) => !path).map(({ name }) => name)} />
              <Fact label={t("Images made")}>
                {task.assets.some(({ path }) => path) && (
                  <span className="row wrap">
                    {task.assets.map(
                      ({ name, path }) =>
                        path && (
                          <button
                            type="button"
                            key={name}
                            className="link accent"
                            title={path}
                            onClick={() => showInFolder(path)}
                          >
                            {name}
                          </button>
                        ),
                    )}
                  </span>
                )}
              </Fact>
              <Fact label={t("Task")}>
                {(run.status || task.note) && <Status status={run.status} note={task.note} />}
              </Fact>
              <Fact label={t("Outputs")}>{has(task.outputs) && <Values of={task.outputs} />}</Fact>
            </dl>
            <CallList calls={skill_calls} namesSkill />
            {calls.length > 0 && (
              <ol className="card" aria-label={t("Tool calls")}>
                {calls.map((call, number) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: calls are only ever added, at the end.
                  <Call key={number} call={call} isRunning={run.state === "running"} />
                ))}
              </ol>
            )}
            <div className="row">
              <Button compact icon={Terminal} onClick={() => openRunCommand(run.project, run.stage)}>
                {t("Show the command")}
              </Button>
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}
