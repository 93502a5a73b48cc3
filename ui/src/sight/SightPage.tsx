import { BadgeCheck, Copy } from "lucide-react";
import { useState } from "react";
import { copy } from "../actions/copy";
import { ProblemList } from "../actions/ProblemList";
import type { Sight } from "../api/bindings";
import { useRead } from "../api/queries";
import { IconButton } from "../kit/Button";
import { Badge, Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Pane } from "../kit/Pane";
import { Path } from "../kit/Path";
import { Tabs } from "../kit/Tabs";
import { useSettled } from "../kit/useSettled";
import { openTidy } from "../organising/TidyDialog";
import { messageOf, plural, t } from "../text/i18n";
import { BudgetBar } from "./BudgetBar";
import { CostTable } from "./CostTable";
import { ListingText } from "./ListingText";
import { SceneBar } from "./SceneBar";
import { type Scene, useScene } from "./scene";
import { Unlisted, useUnlisted } from "./Unlisted";
import "./sight.css";

type SummaryProps = { sight: Sight; onShow: (position: number) => void; onNotes: () => void };

function Summary({ sight, onShow, onNotes }: SummaryProps) {
  const { agent_name: agent, checked_version: version, budget, skills, tokens } = sight;
  const tidy = () =>
    openTidy({ agent: sight.agent, project: sight.project, model: sight.model, budget: useScene.getState().budget });
  const varies = sight.problems.find(({ code }) => code === "varies");
  return (
    <header className="stack tight sight-summary">
      <div className="row">
        <div className="row wrap grow budget-figures">
          <h2>
            {plural(skills.length, "{count} skill", "{count} skills")}
            {t(", ")}
            {plural(tokens, "{count} token", "{count} tokens")}
          </h2>
          {version ? (
            <Badge icon={BadgeCheck}>{t("Checked against {agent} {version}", { agent, version })}</Badge>
          ) : (
            <Badge tone="warn">{t("Generic estimate")}</Badge>
          )}
          {varies && (
            <button type="button" className="badge warn" title={messageOf(varies)} onClick={onNotes}>
              {t("Differs between runs")}
            </button>
          )}
        </div>
        <IconButton compact icon={Copy} label={t("Copy the listing")} onClick={() => copy(sight.text)} />
      </div>
      {budget ? (
        <BudgetBar budget={budget} skills={skills} onShow={onShow} onTidy={tidy} />
      ) : (
        <p className="faint">
          {sight.estimate
            ? t("The wording and limits of {agent} are not known. These are the skills in its folders.", { agent })
            : t("{agent} sets no limit on its listing.", { agent })}
        </p>
      )}
    </header>
  );
}

function Listing({ sight }: { sight: Sight }) {
  const [tab, setTab] = useState<"text" | "unlisted" | "notes">("text");
  const [shown, setShown] = useState<{ position: number } | null>(null);
  const unlisted = useUnlisted(sight);
  const notes = sight.problems.filter(({ skill }) => skill === null || !sight.unlisted.includes(skill));
  const { agent, project, stage, model } = sight;
  const scene: Scene = { agent, project, stage, model, budget: useScene(({ budget }) => budget) };

  function show(position: number) {
    setTab("text");
    setShown({ position });
  }

  return (
    <div className="columns grow">
      <Pane id="costs" label={t("Token costs")} initial="clamp(300px, 24vw, 460px)" min={240}>
        <CostTable sight={sight} shown={shown?.position} onShow={show} />
      </Pane>
      <section className="column grow" aria-label={t("Agent listing")}>
        <Summary sight={sight} onShow={show} onNotes={() => setTab("notes")} />
        <Tabs
          label={t("Agent listing")}
          value={tab}
          onChange={setTab}
          choices={[
            { id: "text", label: t("Exact text") },
            { id: "unlisted", label: t("Not listed"), count: unlisted.length || undefined },
            { id: "notes", label: t("Notes"), count: notes.length || undefined },
          ]}
        >
          {tab === "text" && <ListingText sight={sight} scene={scene} shown={shown} />}
          {tab === "text" &&
            sight.skills.some(({ description }) => description === null) &&
            sight.text.includes("[…]") && (
              <p className="small faint pane-note">{t("[…] stands for text inside the agent's program.")}</p>
            )}
          {tab === "unlisted" && <Unlisted names={unlisted} sight={sight} scene={scene} />}
          {tab === "notes" && (
            <div className="stack scroll padded sight-notes">
              <ProblemList problems={notes} />
              <Section title={t("Folders it reads")}>
                {sight.folders.map((folder) => (
                  <Path key={folder} path={folder} />
                ))}
                {sight.folders.length === 0 && <p className="faint">{t("None of them exists yet.")}</p>}
              </Section>
            </div>
          )}
        </Tabs>
      </section>
    </div>
  );
}

export function SightPage() {
  const scene = useScene();
  const read = useRead("sight", useSettled(scene, scene.budget ? 250 : 0), { keep: true, fresh: true });
  return (
    <div className="column grow sight" aria-busy={read.isPlaceholderData}>
      <SceneBar sight={read.data} />
      <Loaded read={read}>{(sight) => <Listing key={sight.agent} sight={sight} />}</Loaded>
    </div>
  );
}
