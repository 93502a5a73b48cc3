import { type ReactNode, useState } from "react";
import { ProblemNotice } from "../actions/ProblemList";
import type { CallOptions } from "../api/call";
import { useTask } from "../api/useTask";
import { Dialog } from "../kit/Dialog";
import { TaskProgress } from "../kit/TaskProgress";
import { t } from "../text/i18n";
import { AgentChoice, useAgent } from "./AgentChoice";
import "./testing.css";

type Props<Answer> = {
  title: string;
  text: string;
  ask: (who: { agent: string; model: string | null }, options: CallOptions) => Promise<Answer>;
  /** Takes the answer, and the dialog closes. */
  onAnswer?: (answer: Answer) => void;
  show?: (answer: Answer) => ReactNode;
  /** The main button once there is an answer. */
  next?: (answer: Answer) => { label: string; disabled?: boolean; run: () => unknown };
};

/** One question to an agent's model. Nothing is spent until the user asks. */
export function AskDialog<Answer>({ title, text, ask, onAnswer, show, next }: Props<Answer>) {
  const { agent, model } = useAgent();
  const task = useTask();
  const [answer, setAnswer] = useState<Answer | null>(null);
  async function run() {
    const given = agent && (await task.run((options) => ask({ agent: agent.id, model }, options)));
    if (!given) return null;
    onAnswer?.(given);
    setAnswer(given);
    return onAnswer !== undefined;
  }
  const asking = { label: answer ? t("Ask again") : t("Ask"), disabled: !agent, run };
  return (
    <Dialog
      size="medium"
      title={title}
      text={text}
      cancel={answer ? t("Close") : undefined}
      submit={answer && next ? next(answer) : asking}
    >
      {!(answer && next) && <AgentChoice />}
      <TaskProgress task={task} />
      {task.problem && (
        <div role="alert">
          <ProblemNotice problem={task.problem} />
        </div>
      )}
      {answer && !task.running && show?.(answer)}
    </Dialog>
  );
}
