import { useEffect, useEffectEvent } from "react";
import { ProblemList, ProblemNotice } from "../actions/ProblemList";
import type { Source, Updates } from "../api/bindings";
import { call } from "../api/call";
import { refreshAfter } from "../api/queries";
import { useTask } from "../api/useTask";
import { goTo } from "../app/navigation";
import { Dialog } from "../kit/Dialog";
import { openDialog, useCloseDialog } from "../kit/dialogs";
import { TaskProgress } from "../kit/TaskProgress";
import { toast } from "../kit/toasts";
import { plural, t } from "../text/i18n";

/** Checks one source, or without one all. */
export const checkUpdates = (source?: Source) => openDialog(<CheckDialog source={source} />);

function found({ updates, new: arrivals, behind }: Updates, ofTeams: number) {
  const arrived = arrivals.flatMap(({ skills }) => skills).length;
  if (updates.length + ofTeams > 0)
    return plural(updates.length + ofTeams, "Found {count} update", "Found {count} updates");
  if (behind.length > 0)
    return plural(
      behind.length,
      "{count} update has not reached your agents",
      "{count} updates have not reached your agents",
    );
  return arrived > 0
    ? plural(arrived, "Found {count} new skill", "Found {count} new skills")
    : t("No updates were found");
}

function CheckDialog({ source }: { source?: Source }) {
  const task = useTask();
  const close = useCloseDialog();

  const check = useEffectEvent(async () => {
    const answer = await task.run((options) => call("check_updates", { sources: source ? [source.id] : [] }, options));
    if (!answer) return;
    const teams = source
      ? { updates: [], problems: [] }
      : await task.run((options) => call("check_teams", {}, options));
    if (!teams) return;
    const { updates, behind } = answer;
    const problems = [...answer.problems, ...teams.problems];
    await refreshAfter("check_updates");
    close();
    if (updates.length + answer.new.length + behind.length + teams.updates.length > 0) goTo("updates");
    if (problems.length > 0)
      toast({ tone: "warn", text: t("Not everything could be checked"), body: <ProblemList problems={problems} /> });
    else
      toast({
        tone: updates.length === 0 && behind.length > 0 ? "warn" : "good",
        text: found(answer, teams.updates.length),
      });
  });
  useEffect(() => void check(), []);

  return (
    <Dialog
      title={source ? t("Checking {source}", { source: source.label }) : t("Checking all sources")}
      text={t("Nothing changes until you apply an update.")}
    >
      {task.problem ? <ProblemNotice problem={task.problem} /> : <TaskProgress task={{ ...task, cancel: close }} />}
    </Dialog>
  );
}
