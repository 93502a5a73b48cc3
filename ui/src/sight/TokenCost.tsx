import { useRead } from "../api/queries";
import { formatNumber, t } from "../text/i18n";
import { tokenizerNote } from "./marks";

export const costLabel = (listed: number, onUse: number | null) =>
  onUse === null
    ? t("{listed} in every request", { listed: formatNumber(listed) })
    : t("{listed} in every request, and {onUse} more when used", {
        listed: formatNumber(listed),
        onUse: formatNumber(onUse),
      });

export function TokenCost({ skill, version }: { skill: string; version: string | null }) {
  const { data, error } = useRead("cost", { skill, version });
  if (!data) return <span className="faint">{error ? t("Unknown") : "…"}</span>;
  return <span title={tokenizerNote(data.tokenizer)}>{costLabel(data.listed, data.on_use)}</span>;
}
