import { ChevronDown } from "lucide-react";
import type { Skill } from "../api/bindings";
import { useRead } from "../api/queries";
import { openRemote } from "../app/navigation";
import { Button } from "../kit/Button";
import { Fact } from "../kit/display";
import { useTeam } from "../remotes/useRemotes";
import { formatMoment, versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { installedFor, openMarks } from "./MarkDialog";

function useListed({ id, team: name }: Skill) {
  const team = useTeam(name);
  return { team, listed: team?.skills.find((skill) => skill.id === id) };
}

/** For a row of the list. */
export function TeamAuthor({ skill }: { skill: Skill }) {
  const author = useListed(skill).listed?.author;
  return author && <span className="clip faint row-author">{author}</span>;
}

/** Lines for a skill's `dl.facts`. */
export function TeamFacts({ skill }: { skill: Skill }) {
  const { team, listed } = useListed(skill);
  const history = useRead("history", skill.team === null ? null : { skill: skill.id }).data;
  const latest = history?.versions.find((version) => version.latest);
  return (
    <>
      <Fact label={t("Latest")}>
        {latest && (
          <>
            <p className="timeline-notes">{latest.notes}</p>
            <p className="faint">
              {[versionLabel(latest.version), latest.author, formatMoment(latest.time)].join(" · ")}
            </p>
          </>
        )}
      </Fact>
      <Fact label={t("Installed for")}>
        {team && listed && (
          <Button
            look="ghost"
            compact
            className="inline-choice"
            title={t("Who gets {name}?", { name: skill.name })}
            onClick={() => openMarks(team, listed)}
          >
            {installedFor(listed) || t("Only those who install it")}
            <ChevronDown />
          </Button>
        )}
      </Fact>
      <Fact label={t("Shared with")}>
        {skill.shared_with.length > 0 && (
          <span className="row wrap">
            {skill.shared_with.map((name) => (
              <button type="button" key={name} className="link accent" onClick={() => openRemote(name)}>
                {name}
              </button>
            ))}
          </span>
        )}
      </Fact>
    </>
  );
}
