import { MessageCircleQuestion } from "lucide-react";
import { useEffect, useState } from "react";
import { complain } from "../actions/act";
import type { Question, WaitingWrite } from "../api/bindings";
import { call } from "../api/call";
import { refreshAfter, useRead } from "../api/queries";
import { isTyping } from "../app/keys";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { isDialogOpen, openDialog, useCloseDialog } from "../kit/dialogs";
import { Field, TextArea } from "../kit/inputs";
import { toast } from "../kit/toasts";
import { plural, t } from "../text/i18n";
import { useLookingAgain } from "./useLookingAgain";
import "./activity.css";

const NONE: Question[] = [];
export const useQuestions = () => useRead("questions", {}).data?.questions ?? NONE;

/** Closes the dialog when the agent stops waiting, unless it holds what the user has written. */
function useAnswering({ id, project_id: project, stage }: Question, holdsTyping: boolean) {
  const close = useCloseDialog();
  const isWaiting = useQuestions().some((question) => question.id === id);
  const isOver = !isWaiting && !holdsTyping;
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
  const place = stage ? t("In {project}, stage {stage}", { project, stage }) : t("In {project}", { project });
  const refusal = (label: string) =>
    isWaiting ? (
      <Button onClick={() => send(null)}>{label}</Button>
    ) : (
      <span className="warn">{t("It is no longer waiting.")}</span>
    );
  return { isWaiting, send, place, refusal };
}

function WriteDialog({ question, write }: { question: Question; write: WaitingWrite }) {
  const [text, setText] = useState(write.arguments);
  const isChanged = text !== write.arguments;
  const { isWaiting, send, place, refusal } = useAnswering(question, isChanged);
  return (
    <Dialog
      size="medium"
      title={t("Let {agent} use {tool}?", { agent: question.agent, tool: write.tool.replace(/^mcp__(.+?)__/, "$1: ") })}
      text={place}
      submit={{
        label: isChanged ? t("Allow with my changes") : t("Allow"),
        disabled: !isWaiting,
        run: () => send(isChanged ? text : "yes"),
      }}
      aside={refusal(t("Refuse"))}
      cancel={t("Later")}
    >
      <Field label={t("Arguments")} help={t("You can change them first. With no answer, the call is not made.")}>
        <TextArea className="write-arguments" spellCheck={false} rows={12} value={text} onChange={setText} />
      </Field>
    </Dialog>
  );
}

function QuestionDialog({ question }: { question: Question }) {
  const { agent, text, options } = question;
  const [answer, setAnswer] = useState("");
  const { isWaiting, send, place, refusal } = useAnswering(question, answer !== "" && options.length === 0);
  return (
    <Dialog
      title={t("{agent} asks", { agent })}
      text={place}
      submit={{ label: t("Answer"), disabled: !isWaiting || answer.trim() === "", run: () => send(answer) }}
      aside={refusal(t("Decline"))}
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

export const openQuestion = (question: Question) =>
  openDialog(
    question.write ? (
      <WriteDialog question={question} write={question.write} />
    ) : (
      <QuestionDialog question={question} />
    ),
  );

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
