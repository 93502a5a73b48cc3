import { ProblemNotice } from "../actions/ProblemList";
import type { TeamUpdate } from "../api/bindings";
import { Comparison } from "../diff/CompareDialog";
import { Section } from "../kit/display";
import { Scroll } from "../kit/Scroll";
import { formatMoment, versionLabel } from "../text/format";
import { t } from "../text/i18n";

export function TeamUpdatePage({ update }: { update: TeamUpdate }) {
  const { id, name, team, version, author, notes, time, from, tree, offer } = update;
  return (
    <section className="column grow" aria-label={t("Update of {name}", { name })}>
      <header className="bar">
        <h1 className="clip">{name}</h1>
        <span className="clip grow faint small">
          {[team, versionLabel(version), author, formatMoment(time)].join(" · ")}
        </span>
      </header>
      <Scroll className="grow" label={name}>
        <div className="page stack">
          <ProblemNotice problem={offer} />
          {notes && <p className="selectable timeline-notes">{notes}</p>}
          {from && (
            <Section title={t("Changes")}>
              <Comparison operation="diff" request={{ skill: id, from, to: tree }} />
            </Section>
          )}
        </div>
      </Scroll>
    </section>
  );
}
