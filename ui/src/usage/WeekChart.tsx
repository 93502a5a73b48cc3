import type { WeekOfUse } from "../api/bindings";
import { formatList } from "../text/format";
import { formatNumber, language, plural, t } from "../text/i18n";

const WEEK = 7 * 24 * 60 * 60;

/** Weeks start in UTC, and so do their names. */
const dayOf = (seconds: number) =>
  new Date(seconds * 1000).toLocaleDateString(language(), { month: "short", day: "numeric", timeZone: "UTC" });

type Props = { weeks: WeekOfUse[]; versions: { label: string; time: number }[] };

export function WeekChart({ weeks, versions }: Props) {
  const most = Math.max(1, ...weeks.map(({ uses }) => uses));
  return (
    <figure className="week-chart">
      <ol aria-label={t("Uses by week")}>
        {weeks.map(({ start, uses }) => {
          const published = versions.filter(({ time }) => time >= start && time < start + WEEK);
          const labels = published.map(({ label }) => label);
          const week = plural(uses, "Week of {day}: {count} use", "Week of {day}: {count} uses", { day: dayOf(start) });
          const text = [week, formatList(labels)].filter(Boolean).join(" · ");
          return (
            <li key={start} title={text} aria-label={text} data-marked={labels.length > 0}>
              <span className="week-version">{labels[0]}</span>
              {uses > 0 && weeks.length <= 26 && <span className="count">{formatNumber(uses)}</span>}
              <span className="week-bar" style={{ height: `${(60 * uses) / most}%` }} />
            </li>
          );
        })}
      </ol>
      <figcaption className="row small faint">
        <span className="grow">{dayOf(weeks[0]?.start ?? 0)}</span>
        {t("This week")}
      </figcaption>
    </figure>
  );
}
