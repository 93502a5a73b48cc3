import { ProblemList } from "../actions/ProblemList";
import type { Skill } from "../api/bindings";
import { useRead } from "../api/queries";
import { navigate } from "../app/navigation";
import { Button } from "../kit/Button";
import { Fact, Section } from "../kit/display";
import { useShortPath } from "../kit/Path";
import { formatList, formatRecent, versionLabel } from "../text/format";
import { formatNumber, plural, t } from "../text/i18n";
import { CallList } from "./CallList";
import { setCounting } from "./UseSettings";
import { hasRecords, type UseFacts, useUses } from "./useUses";
import { WeekChart } from "./WeekChart";

/** Nothing before any record was read, or for a skill that no agent has or had. */
export function summaryOfUse(facts: UseFacts | undefined, skill: Skill) {
  const count = facts?.count(skill);
  if (!facts || !hasRecords(facts.uses) || (!count && !skill.enabled)) return "";
  if (count === null || count === undefined) return t("use unknown");
  return count === 0 ? t("unused") : plural(count, "{count} use", "{count} uses");
}

export function UseFact({ skill }: { skill: Skill }) {
  const facts = useUses();
  const summary = summaryOfUse(facts, skill);
  const last = facts?.of(skill)?.last_used;
  return (
    <Fact label={t("Uses")}>
      {summary && (
        <button type="button" className="link accent" onClick={() => navigate({ detailTab: "used_by" })}>
          {last ? t("{uses}, last {time}", { uses: summary, time: formatRecent(last) }) : summary}
        </button>
      )}
    </Fact>
  );
}

const shares = (counts: Record<string, number | undefined>, label: (key: string) => string) =>
  Object.entries(counts).map(([key, count = 0]) => `${label(key)} · ${formatNumber(count)}`);

export function SkillUse({ skill }: { skill: Skill }) {
  const uses = useRead("usage", { skill: skill.id }, { fresh: true }).data;
  const history = useRead("use_history", { skill: skill.id }, { fresh: true }).data;
  const versions = useRead("history", { skill: skill.id }).data?.versions ?? [];
  const short = useShortPath();
  if (!uses || !history || skill.shadowed_by) return null;
  const own = uses.skills[0];
  if (!own) {
    const start = <Button onClick={() => setCounting(true)}>{t("Count uses")}</Button>;
    return <Section title={t("Uses")} text={t("Agents' records are not read.")} actions={start} />;
  }
  const agentName = (id: string) => uses.read.find(({ agent }) => agent === id)?.agent_name ?? id;
  const counted = plural(own.uses ?? 0, "{count} use in agents' records.", "{count} uses in agents' records.");
  const unknown = t("Use is unknown for {agents}.", { agents: formatList(own.unknown_for) });
  const text = [own.uses !== null && counted, own.unknown_for.length > 0 && unknown].filter(Boolean).join(" ");
  return (
    <Section title={t("Uses")} text={text}>
      {Boolean(own.uses) && (
        <>
          <WeekChart
            weeks={history.weeks}
            versions={versions.map(({ version, time }) => ({ label: versionLabel(version), time }))}
          />
          <dl className="facts">
            <Fact label={t("Versions")} list={shares(own.by_version, versionLabel)} />
            <Fact label={t("Agents")} list={shares(own.by_agent, agentName)} />
            <Fact label={t("Projects")} list={shares(own.by_project, short)} />
          </dl>
        </>
      )}
      <CallList calls={history.calls} />
      <ProblemList problems={uses.problems} />
    </Section>
  );
}
