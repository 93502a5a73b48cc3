import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Fix, FixKind, Problem } from "../api/bindings";
import { Button } from "../kit/Button";
import { Disclosure, Notice } from "../kit/display";
import { Path, useShortPath } from "../kit/Path";
import { Prose } from "../kit/Prose";
import { OpenPullRequest } from "../teams/OpenPullRequest";
import { hintOf, messageOf, nextStepOf, plural, t, textOf } from "../text/i18n";
import { applyFix } from "./act";

export const SEVERITIES = {
  error: { tone: "bad", icon: CircleAlert },
  warning: { tone: "warn", icon: TriangleAlert },
  note: { tone: undefined, icon: Info },
} as const;

const fixLabels = (): Record<FixKind, string> => ({
  connect: t("Connect…"),
  forget_connection: t("Forget it anyway"),
  allow_file: t("Allow…"),
  purge: t("Purge…"),
  approve: t("Review and approve…"),
  vendor: t("Commit a copy with the project"),
  update_project: t("Move to latest"),
  stop_trying: t("Stop trying the draft"),
  clear_stage: t("Use all the project's skills"),
  declare_connection: t("Add it to the project"),
  repair: t("Fix"),
  move_aside: t("Move it aside"),
  adopt: t("Adopt it"),
  turn_global_off: t("Use it only where it is added"),
  unpin: t("Follow latest"),
  enable: t("Enable"),
  sync_project: t("Sync project"),
  undeclare: t("Remove from project"),
  forget_project: t("Forget project"),
  keep_edits: t("Edit in draft"),
  discard_edits: t("Revert"),
  compare: t("Compare"),
  merge_original: t("Merge into draft"),
  accept_list: t("Accept the list"),
  stop_sharing: t("Stop sharing"),
  take_latest: t("Move to the latest"),
  send_for_review: t("Send for review"),
  sync: t("Sync now"),
  approve_unattended: t("Approve"),
  skip_merge: t("Keep the latest"),
  approve_server: t("Review the server"),
  review_tools: t("Review the tools"),
  install: t("Install"),
  turn_global_on: t("Use it in all projects"),
  declare: t("Add to the project"),
  give_to_agent: t("Give it to this agent"),
  publish: t("Publish"),
  roll_back: t("Roll back"),
  add: t("Add them"),
  leave_out: t("Go on without them"),
});

type Props = { problem: Problem; onFixed?: () => void };

/** A problem has no identity but what it says. */
export const problemKey = (problem: Problem) => [problem.code, problem.path, problem.line, problem.message].join();

export function FixButtons({ problem, onFixed }: Props) {
  const run = async (fix: Fix) => (await applyFix(fix)) && onFixed?.();
  return problem.fixes.map((fix) => (
    <Button compact key={JSON.stringify(fix)} onClick={() => run(fix)}>
      {fix.kind === "keep_edits" && problem.code === "changes_conflict" ? t("Resolve") : fixLabels()[fix.kind]}
    </Button>
  ));
}

/** All of a problem but its message. */
export function ProblemDetails({ problem }: Props) {
  return (
    <div className="stack tight problem-details">
      {problem.hint && (
        <p className="soft selectable">
          <Prose text={hintOf(problem)} />
        </p>
      )}
      <ProblemList problems={problem.details} />
      {problem.fixes.length > 0 && (
        <div className="row wrap">
          <FixButtons problem={problem} />
        </div>
      )}
    </div>
  );
}

export function ProblemNotice({ problem, onFixed, action }: Props & { action?: ReactNode }) {
  const { path, line, message, hint, fixes, details, wording } = problem;
  const short = useShortPath();
  if (problem.code === "error_output") return <pre className="plain-text error-output">{message}</pre>;
  // The dialog that its fix opens tells the rest.
  const isApproval = fixes.some(({ approves }) => approves.length > 0);
  const page = problem.code === "awaits_review" && wording.values.url;
  const offered = page ? <OpenPullRequest url={page} /> : action;
  const actions = fixes.length > 0 ? <FixButtons problem={problem} onFixed={onFixed} /> : offered;
  return (
    <Notice {...SEVERITIES[problem.severity]} actions={actions}>
      {problem.code === "dead_path" && <p className="medium">{problem.skill}</p>}
      <p>{textOf(wording, short)}</p>
      {isApproval && <p className="soft">{details.map(messageOf).join(" ")}</p>}
      {hint && !isApproval && !page && (
        <p className="soft">
          <Prose text={nextStepOf(wording, short)} />
        </p>
      )}
      {path && !message.includes(path) && <Path path={line ? `${path}:${line}` : path} />}
      {problem.code === "paths_rewritten" ? (
        <Disclosure lazy summary={t("Show the paths")}>
          <ProblemList problems={details} />
        </Disclosure>
      ) : (
        !isApproval && <ProblemList problems={details} onFixed={onFixed} />
      )}
    </Notice>
  );
}

const PAGE = 20;

type ListProps = {
  problems: Problem[];
  onFixed?: () => void;
  /** What to offer for a problem that has no fix of its own. */
  action?: (problem: Problem) => ReactNode;
};

export function ProblemList({ problems, onFixed, action }: ListProps) {
  const [shown, setShown] = useState(PAGE);
  if (problems.length === 0) return null;
  const distinct = [...new Map(problems.map((problem) => [problemKey(problem), problem]))];
  return (
    <div className="stack tight">
      {distinct.slice(0, shown).map(([key, problem]) => (
        <ProblemNotice key={key} problem={problem} onFixed={onFixed} action={action?.(problem)} />
      ))}
      {distinct.length > shown && (
        <Button look="ghost" onClick={() => setShown(shown + 5 * PAGE)}>
          {plural(distinct.length - shown, "{count} more problem", "{count} more problems")}
        </Button>
      )}
    </div>
  );
}
