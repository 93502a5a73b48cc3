import { useState } from "react";
import type { Problem } from "../api/bindings";
import { useCloseDialog } from "../kit/dialogs";
import { ProblemNotice } from "./ProblemList";

/** For a form: `onRefusal` goes to `act`, and `refusal` is shown beside what was typed. */
export function useRefusal() {
  const [problem, onRefusal] = useState<Problem>();
  const close = useCloseDialog();
  // That fix does what the form was for.
  const isDoneByFix = problem?.fixes.some(({ kind }) => kind === "send_for_review");
  const refusal = problem && (
    <div role="alert">
      <ProblemNotice problem={problem} onFixed={() => (isDoneByFix ? close() : onRefusal(undefined))} />
    </div>
  );
  return { refusal, onRefusal };
}
