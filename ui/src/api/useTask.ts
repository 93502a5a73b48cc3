import { useEffect, useRef, useState } from "react";
import type { Problem, Progress } from "./bindings";
import { asProblem, type CallOptions } from "./call";

/** Long work with progress. It is cancelled on request, by the next run, or when its component goes. */
export function useTask() {
  const [state, setState] = useState<{ running: boolean; progress?: Progress; problem?: Problem }>({ running: false });
  const current = useRef<AbortController>(null);
  useEffect(() => () => current.current?.abort(), []);

  async function run<T>(work: (options: CallOptions) => Promise<T>): Promise<T | null> {
    current.current?.abort();
    current.current = new AbortController();
    const { signal } = current.current;
    const report: typeof setState = (next) => signal.aborted || setState(next);
    const onProgress = (progress: Progress) => report((now) => ({ ...now, progress }));
    report({ running: true });
    try {
      const result = await work({ signal, onProgress });
      report({ running: false });
      return signal.aborted ? null : result;
    } catch (error) {
      report({ running: false, problem: asProblem(error) });
      return null;
    }
  }

  function cancel() {
    current.current?.abort();
    setState({ running: false });
  }

  return { ...state, run, cancel };
}

export type Task = ReturnType<typeof useTask>;
