import { create } from "zustand";
import { complain } from "../actions/act";
import type { Progress } from "../api/bindings";
import { call, type Request } from "../api/call";
import { refreshAfter } from "../api/queries";
import { isDialogOpen, openDialog } from "../kit/dialogs";
import { toast } from "../kit/toasts";
import { t } from "../text/i18n";
import { ResultDialog } from "./ResultDialog";
import { headline } from "./words";

export type Running = { name: string; progress?: Progress; cancel: () => void };

/** By skill id. A test takes minutes, so it goes on while the user looks at other things. */
export const useRunning = create<Record<string, Running | undefined>>(() => ({}));

export async function startTest<N extends "run_test" | "improve">(operation: N, name: string, request: Request<N>) {
  const { skill } = request;
  const stop = new AbortController();
  let hasEnded = false;
  const show = (progress?: Progress) => {
    if (!hasEnded) useRunning.setState({ [skill]: { name, progress, cancel: () => stop.abort() } });
  };
  show();
  try {
    const { result } = await call(operation, request, { signal: stop.signal, onProgress: show });
    await refreshAfter(operation);
    if (!result) return;
    const open = () => openDialog(<ResultDialog skill={skill} name={name} test={result.id} />);
    const isWatching = document.querySelector(`[data-tests-of="${CSS.escape(skill)}"]`) && !isDialogOpen();
    if (isWatching && !stop.signal.aborted) return open();
    const { text, tone } = headline(result);
    toast({
      tone: tone === "good" ? "good" : "warn",
      text: `${name} · ${text}`,
      action: { label: t("Show"), run: open },
    });
  } catch (error) {
    if (!stop.signal.aborted) complain(error);
  } finally {
    hasEnded = true;
    useRunning.setState({ [skill]: undefined });
  }
}
