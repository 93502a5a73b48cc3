import { CircleCheck, RefreshCw, ShieldAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ProblemList } from "../actions/ProblemList";
import type { AvailableUpdate, Problem, Source, TeamUpdate, Updates } from "../api/bindings";
import { useOverview, useRead } from "../api/queries";
import { openEditor, revealSkill } from "../app/navigation";
import { Button, IconButton } from "../kit/Button";
import { Badge, Empty, TwoLines } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Pane } from "../kit/Pane";
import { Scroll } from "../kit/Scroll";
import { VirtualList } from "../kit/VirtualList";
import { versionLabel } from "../text/format";
import { messageOf, plural, t } from "../text/i18n";
import { applyAll } from "./apply";
import { checkUpdates } from "./CheckDialog";
import { NewSkillsPage } from "./NewSkillsPage";
import { TeamUpdatePage } from "./TeamUpdatePage";
import { UpdatePage } from "./UpdatePage";
import { newName } from "./words";
import "./updates.css";

type Item = { key: string; title: string; marks: ReactNode; text: string; page: () => ReactNode };

function Marks({ update }: { update: AvailableUpdate }) {
  const conflicts = update.conflicts.length > 0;
  return (
    <>
      {update.to === null && <Badge tone="warn">{t("deleted")}</Badge>}
      {newName(update) && <Badge>{t("renamed")}</Badge>}
      {update.asks_for_more && <Badge tone="warn">{t("asks for more")}</Badge>}
      {conflicts && <Badge tone="warn">{t("will conflict")}</Badge>}
      {update.merges && !conflicts && <Badge tone="accent">{t("merges with your edits")}</Badge>}
      {update.new_findings.length > 0 && (
        <Badge tone="warn" icon={ShieldAlert} title={t("Newly flagged lines")}>
          {update.new_findings.length}
        </Badge>
      )}
    </>
  );
}

/** An update that was applied, and that agents still lack. */
function BehindPage({ name, problem }: { name: string; problem: Problem }) {
  const edit = () => {
    revealSkill(name);
    openEditor(name);
  };
  return (
    <section className="column grow" aria-label={t("Update of {name}", { name })}>
      <header className="bar">
        <h1 className="clip grow">{name}</h1>
      </header>
      <Scroll className="grow" label={name}>
        <div className="page stack">
          <p className="soft">{messageOf(problem)}</p>
          <ProblemList
            problems={problem.details}
            action={({ code }) =>
              ["merged", "unresolved_conflict"].includes(code) && (
                <Button compact onClick={edit}>
                  {t("Open the editor")}
                </Button>
              )
            }
          />
        </div>
      </Scroll>
    </section>
  );
}

function itemsOf({ updates, new: arrivals, behind }: Updates, sources: Source[]): Item[] {
  const labels = new Map(sources.map(({ id, label }) => [id, label]));
  return [
    ...updates.map((update) => ({
      key: update.id,
      title: update.name,
      marks: <Marks update={update} />,
      text: [labels.get(update.source_id), update.commits[0]?.subject].filter(Boolean).join(" · "),
      page: () => <UpdatePage key={update.id} update={update} all={updates} />,
    })),
    ...behind.map((problem) => ({
      key: `behind ${problem.skill}`,
      title: problem.skill ?? "",
      marks: <Badge tone="warn">{t("waiting")}</Badge>,
      text: t("Your agents have the earlier text"),
      page: () => <BehindPage name={problem.skill ?? ""} problem={problem} />,
    })),
    ...arrivals.map((arrived) => ({
      key: `new ${arrived.source.id}`,
      title: plural(arrived.skills.length, "{count} new skill", "{count} new skills"),
      marks: null,
      text: arrived.source.label,
      page: () => <NewSkillsPage key={arrived.source.id} arrived={arrived} />,
    })),
  ];
}

const teamItem = (update: TeamUpdate): Item => ({
  key: [update.id, update.offer.path, update.offer.message].join(),
  title: update.name,
  marks: <Badge tone="accent">{update.team}</Badge>,
  text: [versionLabel(update.version), update.author, update.offer.wording.values.project].filter(Boolean).join(" · "),
  page: () => <TeamUpdatePage update={update} />,
});

export function UpdatesView() {
  const ofTeams = useRead("team_updates", {}, { fresh: true }).data?.updates ?? [];
  const read = useRead("pending_updates", {}, { fresh: true });
  const sources = useOverview("sources").data ?? [];
  const [wanted, setWanted] = useState<string>();
  return (
    <Loaded read={read}>
      {(pending) => {
        const { updates, problems } = pending;
        const items = [...ofTeams.map(teamItem), ...itemsOf(pending, sources)];
        const current = items.find(({ key }) => key === wanted) ?? items[0];
        if (!current) {
          return (
            <Empty
              icon={pending.checked ? CircleCheck : RefreshCw}
              title={pending.checked ? t("The last check found no updates") : t("You have not checked for updates yet")}
              text={t("Sources are contacted only when you check. You see each change before it is applied.")}
            >
              <Button look="primary" icon={RefreshCw} onClick={() => checkUpdates()}>
                {t("Check for updates")}
              </Button>
            </Empty>
          );
        }
        return (
          <>
            <Pane id="updates" label={t("Updates")} initial="clamp(240px, 20vw, 360px)" min={224}>
              <header className="bar">
                <h1 className="grow">{t("Updates")}</h1>
                <IconButton icon={RefreshCw} label={t("Check for updates")} onClick={() => checkUpdates()} />
                {updates.length > 0 && <Button onClick={() => applyAll(updates)}>{t("Apply all")}</Button>}
              </header>
              <VirtualList items={items} estimate={48} className="items">
                {({ key, title, marks, text }) => (
                  <button
                    type="button"
                    className="item tall"
                    aria-current={key === current.key}
                    onClick={() => setWanted(key)}
                  >
                    <TwoLines title={title} marks={marks} text={text} />
                  </button>
                )}
              </VirtualList>
              {problems.length > 0 && (
                <div className="scroll items">
                  <ProblemList problems={problems} />
                </div>
              )}
            </Pane>
            {current.page()}
          </>
        );
      }}
    </Loaded>
  );
}
