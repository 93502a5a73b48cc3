import type { Fix, Outcome, Problem } from "../api/bindings";
import { asProblem, type CallOptions, call, type Name, type Request, type Response } from "../api/call";
import { refreshAfter } from "../api/queries";
import { askToConnect, connectionToMend, offerMissing } from "../connections/open";
import { CompareDialog, type Comparing, Comparison } from "../diff/CompareDialog";
import { saveAll } from "../editor/buffers";
import { openDraft } from "../editor/openDraft";
import { ask, openDialog } from "../kit/dialogs";
import { toast } from "../kit/toasts";
import { syncAs } from "../remotes/syncing";
import { askApproval } from "../rights/ApprovalDialog";
import { awaitedBy } from "../rights/requests";
import { askToAllow } from "../secrets/AllowDialog";
import { askAboutHeldBack, isHeldBack } from "../secrets/HeldBackDialog";
import { askToPurge } from "../secrets/PurgeDialog";
import { opensServerDialog } from "../servers/open";
import { messageOf, summaryOf, t } from "../text/i18n";
import { type Agreed, askAbout, askFirst } from "./askFirst";
import { InTheWayDialog } from "./InTheWayDialog";
import { type NameChoice, NameTakenDialog } from "./NameTakenDialog";
import { ProblemDetails, ProblemList } from "./ProblemList";

type Write = { [N in Name]: Response<N> extends Outcome ? N : never }[Name];

type Options<Answer> = CallOptions &
  Agreed & {
    /** Shows a refusal where the user is looking, in place of a toast. */
    onRefusal?: (problem: Problem) => void;
    /** Warnings that the user has just read, which the toast leaves out. */
    seen?: Problem[];
    /** It is a step of something larger, and answers only if it has a warning. */
    quiet?: boolean;
    /** An undo would not call it back, so the toast offers none. */
    final?: boolean;
    /** Says what the write fell short of, if it did. The toast then warns of that, and claims no success. */
    shortfall?: (answer: Answer) => string | false;
  };

/**
 * Runs a write for the user: asks about anything in its way, brings the window up to date, and answers with
 * a toast. Gives null if it was not done.
 */
export async function act<N extends Write>(
  name: N,
  request: Request<N>,
  given: Options<Response<N>> = {},
): Promise<Response<N> | null> {
  const agreed = await askFirst(name, request, given).catch(given.onRefusal ?? complain);
  if (!agreed) return null;
  const options = { ...given, ...agreed };
  try {
    // Writes such as publish, rename and undo read the draft, so it must hold all that was typed.
    await saveAll();
    const response = await call(name, request, options);
    await refreshAfter(name);
    const offered = await offerMissing((response as Outcome).warnings);
    const outcome = options.final ? { ...(response as Outcome), operation: null } : (response as Outcome);
    if (!options.quiet || outcome.warnings.some(({ severity }) => severity !== "note"))
      announce(outcome, [...offered, ...(options.seen ?? [])], options.shortfall?.(response));
    return response;
  } catch (error) {
    const problem = asProblem(error);
    if (problem.code === "in_the_way" && !options.moveAside) {
      const choice = await ask<"move_aside" | "retry">((answer) => (
        <InTheWayDialog problem={problem} answer={answer} />
      ));
      return choice && act(name, request, { ...options, moveAside: choice === "move_aside" });
    }
    if (awaitedBy(problem).length > 0) {
      const answered = await askAbout(name, problem, options);
      return answered && act(name, request, { ...options, ...answered });
    }
    if (isHeldBack(problem) && !options.onRefusal)
      return (await askAboutHeldBack(problem)) && act(name, request, options);
    if (problem.code === "name_taken" && (name === "install" || name === "add")) {
      const single = (request as Request<"add">).skills?.length === 1;
      const choice = await ask<NameChoice>((answer) => (
        <NameTakenDialog problem={problem} single={single} answer={answer} />
      ));
      return choice && act(name, { ...request, ...choice }, options);
    }
    if (problem.code !== "cancelled") (options.onRefusal ?? complain)(problem);
    return null;
  }
}

export async function applyFix(fix: Fix) {
  const connection = connectionToMend(fix);
  if (connection) return askToConnect([connection]);
  if (opensServerDialog(fix)) return null;
  if (fix.kind === "allow_file") return askToAllow(fix.request as Request<"allow_file">);
  if (fix.kind === "purge") return askToPurge(fix.request as Request<"purge">);
  if (fix.kind === "compare") {
    openDialog(
      <CompareDialog title={t("Differences")}>
        <Comparison operation={fix.operation as Comparing} request={fix.request as Request<Comparing>} />
      </CompareDialog>,
    );
    return null;
  }
  if (fix.operation === "sync") return syncAs(fix.request as Request<"sync">);
  const consent = fix.approves.length > 0 ? await askApproval(fix.approves) : undefined;
  if (consent === null) return null;
  const options = { moveAside: fix.move_aside, consent, final: fix.kind === "send_for_review" };
  const done = await act(fix.operation as Write, fix.request as Request<Write>, options);
  if (!done || fix.kind !== "keep_edits") return done;
  // The user goes on in the editor, so whatever was refused is not tried again behind it.
  await openDraft((fix.request as Request<"take_changes">).skill);
  return null;
}

export const undo = (operation: number | null = null) => act("undo", { operation });

export function complain(error: unknown) {
  const problem = asProblem(error);
  const hasMore = problem.hint || problem.details.length > 0 || problem.fixes.length > 0;
  toast({ tone: "bad", text: messageOf(problem), body: hasMore && <ProblemDetails problem={problem} /> });
}

function announce(outcome: Outcome, seen: Problem[], shortfall?: string | false) {
  const { operation, direction, changed } = outcome;
  // The window shows what a version asks for before it is approved, so the core's account of that is old news.
  const isNew = ({ code, message }: Problem) => code !== "approved" && !seen.some((other) => other.message === message);
  const problems = [...outcome.failures, ...outcome.warnings.filter(isNew)];
  if (!changed && problems.length === 0 && !shortfall) return;
  toast({
    tone: shortfall || problems.some(({ severity }) => severity !== "note") ? "warn" : "good",
    text: shortfall || summaryOf(outcome),
    body: problems.length > 0 && <ProblemList problems={problems} />,
    action:
      operation === null
        ? undefined
        : { label: direction === "undid" ? t("Redo") : t("Undo"), run: () => undo(operation) },
  });
}
