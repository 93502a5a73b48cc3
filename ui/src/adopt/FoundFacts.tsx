import type { Unmanaged } from "../api/bindings";
import { Fact } from "../kit/display";
import { useShortPath } from "../kit/Path";
import { firstFew } from "../text/format";
import { formatNumber, t } from "../text/i18n";

const SHOWN = 6;

/** Each value once, with how often it comes, commonest first. */
function tallied(values: string[]) {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const sorted = [...counts].sort(([, a], [, b]) => b - a);
  return firstFew(
    sorted.map(([value, count]) => `${value} (${formatNumber(count)})`),
    SHOWN,
  );
}

/** Copies of one name are one skill to the user. */
export const countOf = (skills: Unmanaged[]) => new Set(skills.map(({ name }) => name)).size;

const parentOf = (path: string) => path.replace(/[\\/][^\\/]*$/, "");

export function FoundFacts({ skills }: { skills: Unmanaged[] }) {
  const short = useShortPath();
  const known = skills.filter(({ version }) => version !== null).map(({ name }) => name);
  return (
    <dl className="facts">
      <Fact label={t("Found in")} list={tallied(skills.flatMap(({ paths }) => paths.map(parentOf).map(short)))} />
      <Fact label={t("Came from")} list={tallied(skills.flatMap(({ source }) => (source ? short(source) : [])))} />
      <Fact label={t("Same as in the Library")} list={firstFew(known, SHOWN)} />
      <Fact label={t("Stays local")} list={firstFew([...new Set(skills.flatMap(({ local }) => local))], SHOWN)} />
    </dl>
  );
}
