import { ChartColumn } from "lucide-react";
import { act } from "../actions/act";
import { ProblemList } from "../actions/ProblemList";
import type { Uses } from "../api/bindings";
import { goTo } from "../app/navigation";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { ask } from "../kit/dialogs";
import { Notice, Section } from "../kit/display";
import { useShortPath } from "../kit/Path";
import { usePreferences } from "../kit/preferences";
import { Switch } from "../kit/Switch";
import { formatList } from "../text/format";
import { plural, t } from "../text/i18n";
import { hasRecords, useUses } from "./useUses";

const whatIsRead = ({ read }: Uses) =>
  t("Uses are counted from the local records of {agents}. Nothing that was said is kept or sent.", {
    agents: formatList(read.map(({ agent_name }) => agent_name)),
  });

export async function setCounting(on: boolean) {
  const isSure =
    on ||
    (await ask<boolean>((answer) => (
      <Dialog
        title={t("Stop counting, and erase the tally?")}
        text={t("Uses whose records the agents have deleted cannot be counted again.")}
        submit={{ label: t("Stop and erase"), run: () => answer(true) }}
      />
    )));
  return isSure && act("set_counting", { on });
}

/** Shown above the list until it has been read. */
export function FirstLook() {
  const uses = useUses()?.uses;
  const isExplained = usePreferences((preferences) => preferences.isUseExplained);
  if (!uses || !hasRecords(uses) || isExplained) return null;
  const actions = (
    <>
      <Button compact onClick={() => usePreferences.setState({ isUseExplained: true })}>
        {t("Got it")}
      </Button>
      <Button compact look="ghost" onClick={() => goTo("settings")}>
        {t("See what is read")}
      </Button>
    </>
  );
  return (
    <div className="first-look">
      <Notice icon={ChartColumn} actions={actions}>
        {whatIsRead(uses)}
      </Notice>
    </div>
  );
}

export function UseSettings() {
  const uses = useUses()?.uses;
  const short = useShortPath();
  if (!uses) return null;
  return (
    <Section
      title={t("Count uses")}
      text={uses.counting ? whatIsRead(uses) : t("Agents' records are not read.")}
      actions={<Switch label={t("Count uses")} on={uses.counting} onChange={setCounting} />}
    >
      {uses.counting && (
        <ul className="card">
          {uses.read.map(({ agent, agent_name, folders, records }) => (
            <li key={agent} className="card-row">
              <span className="column grow">
                <span className="medium">{agent_name}</span>
                <span className="clip small faint">{formatList(folders.map(short))}</span>
              </span>
              <span className="count">{plural(records, "{count} record", "{count} records")}</span>
            </li>
          ))}
        </ul>
      )}
      <ProblemList problems={uses.problems} />
    </Section>
  );
}
