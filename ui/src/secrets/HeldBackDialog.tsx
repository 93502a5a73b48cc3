import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { ProblemNotice, problemKey } from "../actions/ProblemList";
import type { Problem } from "../api/bindings";
import { Dialog } from "../kit/Dialog";
import { ask } from "../kit/dialogs";
import { Notice } from "../kit/display";
import { hintOf, messageOf, t } from "../text/i18n";

export const isHeldBack = ({ code }: Problem) => code === "secret_held_back";

function HeldBackDialog({ problem, retry }: { problem: Problem; retry: () => void }) {
  const [settled, setSettled] = useState<Problem[]>([]);
  return (
    <Dialog
      size="medium"
      title={t("Nothing has left this computer")}
      text={`${messageOf(problem)} ${hintOf(problem)}`}
      submit={{ label: t("Try again"), run: retry }}
    >
      <div className="stack tight">
        {problem.details.map((file) =>
          settled.includes(file) ? (
            <Notice key={problemKey(file)} tone="good" icon={CircleCheck}>
              {t("{path} no longer holds it back.", { path: file.path ?? "" })}
            </Notice>
          ) : (
            <ProblemNotice key={problemKey(file)} problem={file} onFixed={() => setSettled((all) => [...all, file])} />
          ),
        )}
      </div>
    </Dialog>
  );
}

/** For a refusal because of a secret. Gives true if the user wants the refused action tried again. */
export const askAboutHeldBack = (problem: Problem) =>
  ask<true>((answer) => <HeldBackDialog problem={problem} retry={() => answer(true)} />);
