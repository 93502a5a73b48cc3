import * as Popover from "@radix-ui/react-popover";
import { CircleArrowUp, CircleCheck, FileDiff, Gauge, TriangleAlert } from "lucide-react";
import { WaitingQuestions } from "../activity/Questions";
import { useIsListed, useRead } from "../api/queries";
import { useChangeCount } from "../changes/useChanges";
import { openDoctor } from "../doctor/DoctorDialog";
import { DraftErrors, useDraftErrors } from "../editor/DraftErrors";
import { VirtualList } from "../kit/VirtualList";
import { SyncStatus } from "../remotes/SyncStatus";
import { WaitingVersions } from "../rights/WaitingVersions";
import { useScene } from "../sight/scene";
import { RunningTests } from "../testing/RunningTests";
import { shortcut } from "../text/format";
import { formatNumber, plural, t } from "../text/i18n";
import { useUpdateCount } from "../updates/useUpdateCount";
import { openPalette } from "./keys";
import { goTo, openPrompt, revealSkill } from "./navigation";

function ActiveSkills({ names }: { names: string[] }) {
  return (
    <Popover.Root>
      <Popover.Trigger>
        <span className="status-dot" data-on={names.length > 0} />
        {t("Skills: {count} active", { count: formatNumber(names.length) })}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="floating column active-skills"
          aria-label={t("Active skills")}
          side="top"
          align="start"
          sideOffset={8}
        >
          <p className="menu-label eyebrow">{t("Active skills")}</p>
          {names.length === 0 && <p className="menu-label soft">{t("None yet. Install one from the Library.")}</p>}
          <VirtualList items={names} estimate={28}>
            {(name) => (
              <Popover.Close className="item" onClick={() => revealSkill(name)}>
                <span className="clip">{name}</span>
              </Popover.Close>
            )}
          </VirtualList>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function TokensListed() {
  const { data, error } = useRead("sight", {});
  if (!data || error) return null;
  const isOver = data.budget !== null && data.budget.wanted > data.budget.limit;
  const values = { agent: data.agent_name };
  function open() {
    useScene.setState({}, true);
    openPrompt("listing");
  }
  return (
    <button
      type="button"
      className={isOver ? "warn" : undefined}
      title={t("What {agent} lists to its model in every request", values)}
      onClick={open}
    >
      <Gauge />
      {isOver
        ? plural(data.tokens, "{count} token listed, over budget", "{count} tokens listed, over budget")
        : plural(data.tokens, "{count} token listed", "{count} tokens listed")}
    </button>
  );
}

function Health({ isQuiet }: { isQuiet: boolean }) {
  const { data, error } = useRead("doctor", {});
  const count = error ? 1 : data?.problems.filter(({ severity }) => severity !== "note").length;
  if (count === undefined || (count === 0 && isQuiet)) return null;
  return (
    <button type="button" className={count > 0 ? "warn" : undefined} onClick={openDoctor}>
      {count > 0 ? <TriangleAlert /> : <CircleCheck />}
      {count > 0 ? plural(count, "{count} problem", "{count} problems") : t("No problems")}
    </button>
  );
}

export function StatusBar() {
  const { active = [] } = useRead("overview", {}).data ?? {};
  const updates = useUpdateCount();
  // These read every skill, and at launch would take the processor from the list.
  const isListed = useIsListed();
  const changes = useChangeCount();
  const { errors } = useDraftErrors();
  return (
    <footer className="status-bar">
      <ActiveSkills names={active} />
      {isListed && <TokensListed />}
      {changes > 0 && (
        <button type="button" className="accent" onClick={() => goTo("changes")}>
          <FileDiff />
          {plural(changes, "{count} change", "{count} changes")}
        </button>
      )}
      {updates > 0 && (
        <button type="button" className="accent" onClick={() => goTo("updates")}>
          <CircleArrowUp />
          {plural(updates, "{count} update", "{count} updates")}
        </button>
      )}
      {isListed && <WaitingVersions />}
      {errors && <DraftErrors {...errors} />}
      {isListed && <Health isQuiet={errors !== null} />}
      <WaitingQuestions />
      <RunningTests />
      <span className="grow" />
      <SyncStatus />
      <button type="button" onClick={openPalette}>
        {t("Commands")}
        <kbd>{shortcut("K")}</kbd>
      </button>
    </footer>
  );
}
