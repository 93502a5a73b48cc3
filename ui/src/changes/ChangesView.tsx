import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { ProblemList } from "../actions/ProblemList";
import type { Changes } from "../api/bindings";
import { useNavigation } from "../app/navigation";
import { Empty, Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Pane } from "../kit/Pane";
import { Scroll } from "../kit/Scroll";
import { t } from "../text/i18n";
import { ChangedPage } from "./ChangedPage";
import { ChangeList } from "./ChangeList";
import { NewPage } from "./NewPage";
import { useChanges } from "./useChanges";
import "./changes.css";

function Nothing({ changes: { problems } }: { changes: Changes }) {
  if (problems.length === 0) {
    return (
      <Empty
        icon={CircleCheck}
        title={t("Nothing has changed")}
        text={t("When you or an agent edits an installed skill, or adds one to an agent's folder, it shows up here.")}
      />
    );
  }
  return (
    <section className="column grow" aria-label={t("Changes")}>
      <header className="bar">
        <h1>{t("Changes")}</h1>
      </header>
      <Scroll className="grow" label={t("Problems")}>
        <div className="page">
          <Section title={t("Some folders could not be looked at")} text={t("Nothing has changed in the others.")}>
            <ProblemList problems={problems} />
          </Section>
        </div>
      </Scroll>
    </section>
  );
}

/** It stays on one entry while others come, so that no button changes its target, and moves on when that goes. */
function useCurrent({ changed, new: found }: Changes) {
  const wanted = useNavigation((state) => state.change);
  const [last, setLast] = useState({ folder: "", place: 0 });
  const entries = [...changed, ...found];
  const at = (folder: string | null) => entries.find((entry) => entry.folder === folder);
  const current = at(wanted) ?? at(last.folder) ?? entries[last.place] ?? entries.at(-1);
  const now = current && { folder: current.folder, place: entries.indexOf(current) };
  if (now && (now.folder !== last.folder || now.place !== last.place)) setLast(now);
  return current;
}

function Entries({ changes }: { changes: Changes }) {
  const current = useCurrent(changes);
  if (!current) return <Nothing changes={changes} />;
  return (
    <>
      <Pane id="changes" label={t("Changes")} initial="clamp(224px, 20vw, 360px)" min={200}>
        <header className="bar">
          <h1>{t("Changes")}</h1>
        </header>
        <ChangeList changes={changes} current={current} />
        {changes.problems.length > 0 && (
          <Scroll className="items change-problems" label={t("Problems")}>
            <ProblemList problems={changes.problems} />
          </Scroll>
        )}
      </Pane>
      {"version" in current ? (
        <ChangedPage key={current.folder} change={current} />
      ) : (
        <NewPage key={current.folder} found={current} />
      )}
    </>
  );
}

export function ChangesView() {
  return <Loaded read={useChanges()}>{(changes) => <Entries changes={changes} />}</Loaded>;
}
