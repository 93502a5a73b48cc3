import { MessageCircleQuestion } from "lucide-react";
import { useEffect, useState } from "react";
import { complain } from "../actions/act";
import type { Question } from "../api/bindings";
import { call } from "../api/call";
import { refreshAfter, useRead } from "../api/queries";
import { isTyping } from "../app/keys";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { isDialogOpen, openDialog, useCloseDialog } from "../kit/dialogs";
import { TextArea } from "../kit/inputs";
import { toast } from "../kit/toasts";
import { plural, t } from "../text/i18n";
import { useLookingAgain } from "./useLookingAgain";
import "./activity.css";

const NONE: Question[] = [];
export const useQuestions = () => useRead("questions", {}).data?.questions ?? NONE;

function QuestionDialog({
  question: { id, agent, project_id: project, stage, text, options },
}: {
  question: Question;
}) {
  const [answer, setAnswer] = useState("");
  const close = useCloseDialog();
  const isWaiting = useQuestions().some((question) => question.id === id);
  // What the user has written stays, to be copied.
  const isOver = !isWaiting && (answer === "" || options.length > 0);
  useEffect(() => {
    if (isOver) close();
  }, [isOver, close]);

  async function send(reply: string | null) {
    try {
      await call("answer", { question: id, answer: reply });
      close();
      await refreshAfter("answer");
    } catch (error) {
      complain(error);
    }
    return false;
  }

  return (
    <Dialog
      title={t("{agent} asks", { agent })}
      text={stage ? t("In {project}, stage {stage}", { project, stage }) : t("In {project}", { project })}
      submit={{ label: t("Answer"), disabled: !isWaiting || answer.trim() === "", run: () => send(answer) }}
      aside={
        isWaiting ? (
          <Button onClick={() => send(null)}>{t("Decline")}</Button>
        ) : (
          <span className="warn">{t("It is no longer waiting.")}</span>
        )
      }
      cancel={t("Later")}
    >
      <p className="question selectable">{text}</p>
      {options.length > 0 ? (
        <fieldset className="card" aria-label={t("Your answer")}>
          {[...new Set(options)].map((option) => (
            <label key={option} className="card-row choice">
              <input type="radio" name="answer" checked={answer === option} onChange={() => setAnswer(option)} />
              <span className="grow">{option}</span>
            </label>
          ))}
        </fieldset>
      ) : (
        <TextArea aria-label={t("Your answer")} rows={3} value={answer} onChange={setAnswer} />
      )}
    </Dialog>
  );
}

export const openQuestion = (question: Question) => openDialog(<QuestionDialog question={question} />);

const announced = new Set<number>();

/** For the status bar. It opens each new question, unless that would take keys that were meant for something else. */
export function WaitingQuestions() {
  const questions = useQuestions();
  useEffect(() => {
    for (const question of questions.filter(({ id }) => !announced.has(id))) {
      announced.add(question.id);
      if (isDialogOpen() || (document.hasFocus() && isTyping(document.activeElement))) {
        const action = { label: t("Answer…"), run: () => openQuestion(question) };
        toast({ tone: "warn", text: t("{agent} has a question", { agent: question.agent }), action });
      } else {
        openQuestion(question);
      }
    }
  }, [questions]);
  useLookingAgain("questions", questions.length > 0);
  const [first] = questions;
  return (
    first && (
      <button type="button" className="warn" onClick={() => openQuestion(first)}>
        <MessageCircleQuestion />
        {plural(questions.length, "{count} question", "{count} questions")}
      </button>
    )
  );
}
