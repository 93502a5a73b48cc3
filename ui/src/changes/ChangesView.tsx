import { CircleCheck } from "lucide-react";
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

export function ChangesView() {
  const wanted = useNavigation((state) => state.change);
  return (
    <Loaded read={useChanges()}>
      {(changes) => {
        const entries = [...changes.changed, ...changes.new];
        const current = entries.find(({ folder }) => folder === wanted) ?? entries[0];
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
      }}
    </Loaded>
  );
}
