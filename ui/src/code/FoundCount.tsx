import { formatNumber, plural, t } from "../text/i18n";
import { type Found, MOST_MATCHES } from "./finding";

function counted({ current, total }: Found) {
  if (total === 0) return t("No match in this file");
  if (total >= MOST_MATCHES) return t("{count} matches or more", { count: formatNumber(total) });
  if (current === 0) return plural(total, "{count} match", "{count} matches");
  return t("{current} of {total}", { current: formatNumber(current), total: formatNumber(total) });
}

export const FoundCount = (found: Found) => (
  <p className="small soft found-count" role="status">
    {counted(found)}
  </p>
);
