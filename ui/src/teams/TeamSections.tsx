import { Share2 } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import type { SharedSkill, Team, TeamSkill } from "../api/bindings";
import { revealSkill } from "../app/navigation";
import { Button } from "../kit/Button";
import { Badge, Section, TwoLines } from "../kit/display";
import { CheckRow } from "../kit/inputs";
import { SwitchRow } from "../kit/Switch";
import { toggled } from "../kit/toggled";
import { useTeam } from "../remotes/useRemotes";
import { formatList, versionLabel } from "../text/format";
import { plural, t, textOf } from "../text/i18n";
import { installedFor, namedGroups, openMarks } from "./MarkDialog";
import { PullRequests, ReviewRule } from "./Reviews";
import { chooseToShare } from "./ShareDialog";

function Membership({ team }: { team: Team }) {
  const { name, accepted, my_groups } = team;
  const groups = namedGroups(team);
  return (
    <div className="card">
      <SwitchRow
        label={t("Install the team's recommended skills automatically")}
        text={t("A skill that may write, or asks for tools or connections, still waits for your approval.")}
        on={accepted}
        onChange={(accept) => act("team_member", { team: name, accept })}
      />
      {groups.length > 0 && (
        <div className="card-row" role="group" aria-label={t("My groups")}>
          <span className="medium">{t("My groups")}</span>
          <div className="row wrap grow team-groups">
            {groups.map((group) => (
              <CheckRow
                key={group}
                className="row"
                label={group}
                checked={my_groups.includes(group)}
                onChange={(on) => act("team_member", { team: name, groups: toggled(my_groups, [group], on) })}
              >
                <span className="clip">{group}</span>
              </CheckRow>
            ))}
          </div>
        </div>
      )}
    </div>
  );
}

function Listed({ team, skill }: { team: Team; skill: TeamSkill }) {
  const { id, name, version, author, for_me } = skill;
  const groups = installedFor(skill);
  return (
    <li className="card-row" data-team-skill={name}>
      <button type="button" className="row grow" onClick={() => revealSkill(id)}>
        <TwoLines
          title={name}
          text={version === null ? t("Every version is withdrawn") : [versionLabel(version), author].join(" · ")}
          marks={for_me && <Badge tone="accent">{skill.required ? t("required") : t("for you")}</Badge>}
        />
      </button>
      <Button
        compact
        look={groups ? "plain" : "ghost"}
        className="team-mark"
        title={t("Who gets {name}?", { name })}
        onClick={() => openMarks(team, skill)}
      >
        <span className="clip">{groups ? t("Installed for: {groups}", { groups }) : t("Install for…")}</span>
      </Button>
    </li>
  );
}

const PAGE = 50;

function TeamList({ team }: { team: Team }) {
  const [shown, setShown] = useState(PAGE);
  const { skills } = team;
  return (
    <Section
      title={t("The team's list")}
      text={
        skills.length > 0
          ? t("The team's skills are in your Library. The ones that it recommends can be installed automatically.")
          : t("Nobody has shared a skill yet.")
      }
    >
      <Membership team={team} />
      {skills.length > 0 && (
        <ul className="card">
          {skills.slice(0, shown).map((skill) => (
            <Listed key={skill.id} team={team} skill={skill} />
          ))}
        </ul>
      )}
      {skills.length > shown && (
        <Button look="ghost" onClick={() => setShown(shown + 4 * PAGE)}>
          {plural(skills.length - shown, "{count} more skill", "{count} more skills")}
        </Button>
      )}
    </Section>
  );
}

function Shared({ team, skill: { name, unsent, held, reviewed } }: { team: string; skill: SharedSkill }) {
  const waiting = t("To send: {versions}", { versions: formatList(unsent.map(versionLabel)) });
  return (
    <li className="card-row" data-shared={name}>
      <button type="button" className="row grow" onClick={() => revealSkill(name)}>
        <TwoLines
          title={name}
          text={unsent.length > 0 ? waiting : reviewed ? t("Sent for review") : t("The team has the latest version")}
          marks={held && <Badge tone="warn">{t("held back")}</Badge>}
        />
      </button>
      <Button
        compact
        look="ghost"
        aria-label={t("Stop sharing {name}", { name })}
        onClick={() => act("stop_sharing", { skills: [name], team })}
      >
        {t("Stop sharing")}
      </Button>
    </li>
  );
}

export function TeamSections({ name }: { name: string }) {
  const team = useTeam(name);
  if (!team) return null;
  const { sharing, waiting } = team;
  return (
    <>
      {waiting.length > 0 && (
        <Section title={t("Goes with the next sync")}>
          <ul className="card selectable">
            {[...new Map(waiting.map(({ summary, wording }) => [summary, wording]))].map(([key, wording]) => (
              <li key={key} className="card-row">
                {textOf(wording)}
              </li>
            ))}
          </ul>
        </Section>
      )}
      <PullRequests team={team} />
      <TeamList team={team} />
      <Section
        title={t("You share")}
        text={
          sharing.length > 0
            ? t("Each version that you publish of these goes to the team.")
            : t("Nothing yet. Your skills are private until you share them.")
        }
        actions={
          <Button icon={Share2} onClick={() => chooseToShare(name)}>
            {t("Share skills…")}
          </Button>
        }
      >
        {sharing.length > 0 && (
          <ul className="card">
            {sharing.map((skill) => (
              <Shared key={skill.name} team={name} skill={skill} />
            ))}
          </ul>
        )}
      </Section>
      <ReviewRule team={team} />
    </>
  );
}
