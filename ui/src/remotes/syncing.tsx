import { create } from "zustand";
import { complain, undo } from "../actions/act";
import { ProblemList } from "../actions/ProblemList";
import type { Progress, RemoteSynced } from "../api/bindings";
import { asProblem, call, type Request } from "../api/call";
import { refreshAfter } from "../api/queries";
import { useNavigation } from "../app/navigation";
import { saveAll } from "../editor/buffers";
import { toast } from "../kit/toasts";
import { formatList } from "../text/format";
import { plural, t } from "../text/i18n";

/** No `remotes` means all. */
type Syncing = { remotes: string[]; progress?: Progress; cancel: () => void };

/** The sync that the user started. It goes on whatever view they move to. */
export const useSyncing = create<Syncing | null>(() => null);

export const covers = (syncing: Syncing | null, name: string) =>
  syncing !== null && (syncing.remotes.length === 0 || syncing.remotes.includes(name));

const NAMES_SHOWN = 3;

function named(all: string[]) {
  const names = [...new Set(all)];
  return names.length > NAMES_SHOWN ? plural(names.length, "{count} skill", "{count} skills") : formatList(names);
}

function summary(synced: RemoteSynced[]) {
  const failed = named(synced.filter(({ problem }) => problem).map(({ name }) => name));
  const received = named(synced.flatMap((remote) => remote.received));
  const sent = named(synced.flatMap((remote) => remote.sent));
  const parts = [
    failed && t("Could not sync with {names}.", { names: failed }),
    received && t("Received {names}.", { names: received }),
    sent && t("Sent {names}.", { names: sent }),
  ];
  return parts.filter(Boolean).join(" ") || t("Everything is in sync.");
}

const isOnShow = () => useNavigation.getState().view === "remotes";

function announce(synced: RemoteSynced[]) {
  const problems = synced.flatMap(({ problem, outcome }) =>
    problem ? [problem] : [...(outcome?.failures ?? []), ...(outcome?.warnings ?? [])],
  );
  const [operation, ...others] = synced.flatMap(({ outcome }) => outcome?.operation ?? []);
  // A remote's page shows its problems itself.
  const told = isOnShow() ? [] : problems;
  const isClean = told.every(({ severity }) => severity === "note") && synced.every(({ problem }) => !problem);
  toast({
    tone: isClean ? "good" : "warn",
    text: summary(synced),
    body: told.length > 0 && <ProblemList problems={told} />,
    action: operation === undefined || others.length > 0 ? undefined : { label: t("Undo"), run: () => undo(operation) },
  });
}

async function sync(request: Request<"sync">, { signal }: AbortController) {
  const onProgress = (progress: Progress) =>
    signal.aborted || useSyncing.setState((now) => now && { ...now, progress }, true);
  try {
    // A sync merges into drafts, so they must hold all that was typed.
    await saveAll();
    signal.throwIfAborted();
    const synced = await call("sync", request, { signal, onProgress }).finally(() => refreshAfter("sync"));
    if (!signal.aborted) announce(synced.remotes);
    return synced.remotes.every(({ problem }) => !problem);
  } catch (error) {
    if (!signal.aborted && !(isOnShow() && asProblem(error).code !== "window")) complain(error);
    return false;
  }
}

/** Stopping does not wait for the core, which may itself be waiting for a sync in the background. */
function untilStopped(request: Request<"sync">) {
  return new Promise<boolean>((end) => {
    const stopper = new AbortController();
    stopper.signal.addEventListener("abort", () => end(false));
    useSyncing.setState({ remotes: request.remotes ?? [], cancel: () => stopper.abort() }, true);
    void sync(request, stopper).then(end);
  }).finally(() => useSyncing.setState(null, true));
}

let turn: Promise<unknown> = Promise.resolve();

/** Syncs with these remotes, or all, after any sync that is under way. Gives whether it worked. */
export const syncNow = (...remotes: string[]) => syncAs({ remotes });

export function syncAs(request: Request<"sync">) {
  const done = turn.then(() => untilStopped(request));
  turn = done;
  return done;
}
