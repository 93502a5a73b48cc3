import { Ellipsis, Pin, Users } from "lucide-react";
import { ProblemList } from "../actions/ProblemList";
import type { History, Problem, Skill, TestResult } from "../api/bindings";
import { useRead } from "../api/queries";
import { CommandItems } from "../commands/CommandItems";
import { isCommand } from "../commands/command";
import { DiffView } from "../diff/DiffView";
import { isDamage } from "../doctor/useDamaged";
import { IconButton } from "../kit/Button";
import { Badge, Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Menu } from "../kit/Menu";
import { scopeName } from "../projects/usage";
import { useTeamRemotes } from "../remotes/useRemotes";
import { VersionVerdicts } from "../testing/ResultList";
import { basisLabel, formatMoment, versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { type Use, usesOf, versionCommands } from "./commands";
import { type Choice, entryNamed, type TimelineEntry, timelineOf } from "./timeline";
import { comparable, keyOfChoices, useVersionPair } from "./VersionPair";

type EntryProps = { skill: Skill; entry: TimelineEntry; uses: Use[] };

function VersionMenu({ skill, entry, uses }: EntryProps) {
  const commands = versionCommands(skill, entry, uses, useTeamRemotes());
  if (!commands.some(isCommand)) return null;
  return (
    <Menu trigger={<IconButton compact icon={Ellipsis} label={t("Actions for {name}", { name: entry.label })} />}>
      <CommandItems of={commands} />
    </Menu>
  );
}

function Badges({ skill, entry }: Omit<EntryProps, "uses">) {
  const { origin, shadowed, copies, withdrawn, version } = entry;
  const origins = { builtin: t("built-in"), imported: t("imported"), custom: t("custom") };
  return (
    <>
      {shadowed && origin !== "team" && <Badge>{origins[origin]}</Badge>}
      {copies
        .filter(({ team }) => team !== skill.team)
        .map((copy) => (
          <Badge key={`${copy.team}/${copy.version}`} icon={Users} title={t("This team has it")}>
            {copy.version === version ? copy.team : `${copy.team} ${versionLabel(copy.version)}`}
          </Badge>
        ))}
      {entry.lost && (
        <Badge tone="warn" title={t("Its files were damaged, and no copy was found.")}>
          {t("files lost")}
        </Badge>
      )}
      {withdrawn && <Badge tone="warn">{t("withdrawn")}</Badge>}
    </>
  );
}

function Entry({ tests, ...props }: EntryProps & { tests: TestResult[] }) {
  const { entry, uses } = props;
  const { based_on, renumbered_from, withdrawn, shadowed } = entry;
  const basis = based_on && t("based on {version}", { version: basisLabel(based_on) });
  return (
    <li data-latest={entry.latest && !shadowed} data-withdrawn={withdrawn !== null}>
      <div className="grow">
        <div className="row wrap timeline-title">
          <strong>{versionLabel(entry.version)}</strong>
          <Badges {...props} />
          {renumbered_from && (
            <Badge title={t("Another of your machines had published that number first.")}>
              {t("was {version}", { version: versionLabel(renumbered_from) })}
            </Badge>
          )}
          {uses
            .filter(({ gets }) => gets === entry)
            .map(({ usage }) => (
              <Badge
                key={usage.project}
                tone="accent"
                icon={usage.pin ? Pin : undefined}
                title={usage.pin ? t("Pinned") : t("Follows the latest")}
              >
                {scopeName(usage)}
              </Badge>
            ))}
        </div>
        {entry.notes && <p className="selectable timeline-notes">{entry.notes}</p>}
        {!shadowed && (
          <VersionVerdicts skill={props.skill.id} name={props.skill.name} tests={tests} version={entry.version} />
        )}
        <p className="small faint">{[formatMoment(entry.time), entry.author, basis].filter(Boolean).join(" · ")}</p>
        {withdrawn && (
          <p className="selectable timeline-withdrawal">
            {withdrawn.reason}
            <span className="small faint">
              {t("Withdrawn by {name}, {when}", { name: withdrawn.by, when: formatMoment(withdrawn.time) })}
            </span>
          </p>
        )}
      </div>
      <VersionMenu {...props} />
    </li>
  );
}

function Comparison({ skill, versions }: { skill: Skill; versions: Choice[] }) {
  const { from, to, choices } = useVersionPair(versions);
  const diff = useRead("diff", { skill: skill.id, from, to }, { keep: true });
  return (
    <Section title={t("Compare")} actions={choices}>
      <Loaded read={diff}>{(answer) => <DiffView diff={answer} />}</Loaded>
    </Section>
  );
}

function Timeline({ skill, history }: { skill: Skill; history: History }) {
  const entries = timelineOf(history);
  const versions = comparable(skill, history).filter(({ value }) => !entryNamed(entries, value)?.lost);
  const tests = useRead("tests", { skill: skill.id }).data?.tests ?? [];
  const uses = usesOf(entries, history.used_by);
  return (
    <>
      <ol className="timeline" aria-label={t("Versions")}>
        {entries.map((entry) => (
          <Entry
            key={`${entry.origin}:${entry.team}:${entry.version}:${entry.time}`}
            skill={skill}
            entry={entry}
            uses={uses}
            tests={tests}
          />
        ))}
      </ol>
      {versions.length > 1 ? (
        <Comparison key={keyOfChoices(versions)} skill={skill} versions={versions} />
      ) : (
        <p className="faint">
          {entries.length === 0
            ? t("Publish the draft to make its first version.")
            : t("Once there is a second version, you can compare them here.")}
        </p>
      )}
    </>
  );
}

export function VersionsTab({ skill, problems }: { skill: Skill; problems: Problem[] }) {
  return (
    <>
      <ProblemList problems={problems.filter((it) => isDamage(it) || ["forked", "withdrawn"].includes(it.code))} />
      <Loaded read={useRead("history", { skill: skill.id })}>
        {(history) => <Timeline skill={skill} history={history} />}
      </Loaded>
    </>
  );
}
