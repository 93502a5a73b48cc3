import { ChevronRight, Play } from "lucide-react";
import { useEffect, useState } from "react";
import type { LoggedOperation, Run } from "../api/bindings";
import { Badge, type Tone } from "../kit/display";
import { formatTime } from "../text/format";
import { plural, summaryOf, t } from "../text/i18n";
import { formatDuration } from "./duration";
import { useQuestions } from "./Questions";
import { RunDetails } from "./RunDetails";
import { useLookingAgain } from "./useLookingAgain";

function outcomeOf({ state, exit_code, signal, status }: Run): { label: string; tone?: Tone; title?: string } {
  switch (state) {
    case "running":
      return { label: t("running"), tone: "accent" };
    case "succeeded":
      return { label: t("succeeded"), tone: "good" };
    case "failed":
      if (exit_code === 0)
        return {
          label: status === "blocked" ? t("blocked") : t("failed"),
          tone: "bad",
          title: t("As the agent reports"),
        };
      return {
        label: exit_code === null ? t("could not start") : t("failed, status {code}", { code: exit_code }),
        tone: "bad",
      };
    case "stopped":
      return { label: t("stopped"), title: t("By signal {signal}", { signal: signal ?? 0 }) };
    case "timed_out":
      return { label: t("timed out"), tone: "warn" };
    case "lost":
      return { label: t("lost"), tone: "warn", title: t("Skillyard was killed before the agent ended") };
  }
}

function Elapsed({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const clock = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(clock);
  }, []);
  return formatDuration(Math.max(1000, now - since * 1000));
}

export function RunEntry({ operation, run }: { operation: LoggedOperation; run: Run }) {
  const isRunning = run.state === "running";
  const [open, setOpen] = useState(isRunning);
  useLookingAgain("log", isRunning);
  const isAsking = useQuestions().some((question) => question.run === run.id);
  const { label, ...look } = isAsking ? { label: t("waiting for you"), tone: "warn" as const } : outcomeOf(run);
  return (
    <li className="run" data-run={run.id}>
      <button type="button" className="card-row operation" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className={isRunning ? "mark accent" : "mark faint"}>
          <Play />
        </span>
        <span className="row grow">
          <span className="clip">{summaryOf(operation)}</span>
          <ChevronRight className="faint chevron" />
        </span>
        {run.call_count > 0 && (
          <span className="count">{plural(run.call_count, "{count} tool call", "{count} tool calls")}</span>
        )}
        <span className="count">
          {isRunning ? <Elapsed since={run.started} /> : run.duration_ms !== null && formatDuration(run.duration_ms)}
        </span>
        <Badge {...look}>{label}</Badge>
        <time className="count">{formatTime(operation.time)}</time>
      </button>
      {open && <RunDetails run={run} />}
    </li>
  );
}
