import { useEffect, useEffectEvent, useState } from "react";
import type { Matches } from "../api/bindings";
import { call } from "../api/call";
import { useList, useRead } from "../api/queries";
import { useTask } from "../api/useTask";

/** A task and no plain read, since a sentence model can take minutes over its first answer. */
export function useMatches(text: string, library: boolean, wordsOnly: boolean) {
  const task = useTask();
  const [found, setFound] = useState<Matches | null>(null);
  const skills = useList().data;
  const model = useRead("model", {}).data;

  const rank = useEffectEvent(async () => {
    if (!text) {
      task.cancel();
      return setFound(null);
    }
    const answer = await task.run(async (options) => {
      if (model?.folder && !wordsOnly) {
        // Words answer at once, while the model may still be reading the skills.
        const byWords = await call("match", { text, library, words_only: true }, options);
        if (!options.signal?.aborted && byWords.matches.length > 0) setFound(byWords);
      }
      return call("match", { text, library, words_only: wordsOnly }, options);
    });
    if (answer) setFound(answer);
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change to any of these changes the answer.
  useEffect(() => void rank(), [text, library, wordsOnly, skills, model]);

  return { found, task };
}
