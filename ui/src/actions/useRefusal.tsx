import { useState } from "react";
import type { Problem } from "../api/bindings";
import { ProblemNotice } from "./ProblemList";

/** For a form: `onRefusal` goes to `act`, and `refusal` is shown beside what was typed. */
export function useRefusal() {
  const [problem, onRefusal] = useState<Problem>();
  const refusal = problem && (
    <div role="alert">
      <ProblemNotice problem={problem} onFixed={() => onRefusal(undefined)} />
    </div>
  );
  return { refusal, onRefusal };
}
