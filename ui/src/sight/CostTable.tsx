import { ArrowDown } from "lucide-react";
import { useState } from "react";
import type { Sight } from "../api/bindings";
import { SearchInput } from "../kit/inputs";
import { VirtualList } from "../kit/VirtualList";
import { hueOf } from "../prompt/hues";
import { matches } from "../text/format";
import { formatNumber, t } from "../text/i18n";
import { FitMark, OwnerMark, tokenizerNote } from "./marks";

type Cost = "tokens" | "tokens_on_use";
type Props = { sight: Sight; shown: number | undefined; onShow: (position: number) => void };

export function CostTable({ sight, shown, onShow }: Props) {
  const [filter, setFilter] = useState("");
  /** Null for the agent's own order. */
  const [order, setOrder] = useState<Cost | null>(null);
  const rows = [...sight.skills.entries()].filter(([, { name }]) => matches(filter, name));
  if (order) rows.sort(([, a], [, b]) => (b[order] ?? 0) - (a[order] ?? 0));

  const heading = (cost: Cost, label: string, title: string) => (
    <button
      type="button"
      className="cost link"
      title={title}
      aria-pressed={order === cost}
      onClick={() => setOrder(order === cost ? null : cost)}
    >
      {order === cost && <ArrowDown />}
      {label}
    </button>
  );

  return (
    <>
      <SearchInput className="costs-filter" label={t("Filter skills")} value={filter} onChange={setFilter} />
      <div className="row eyebrow costs-head">
        <span className="grow">{t("Tokens")}</span>
        {heading("tokens", t("Listed"), t("Its entry, which every request carries"))}
        {heading("tokens_on_use", t("When used"), t("Its SKILL.md, loaded when the model picks it"))}
      </div>
      {rows.length === 0 && filter && <p className="faint padded">{t("No listed skill has that name.")}</p>}
      <VirtualList items={rows} estimate={28} className="items costs">
        {([position, skill]) => (
          <button
            type="button"
            className="item"
            title={skill.name}
            aria-current={position === shown}
            onClick={() => onShow(position)}
          >
            <span className="swatch" style={{ color: hueOf(position) }} />
            <span className="row grow">
              <span className="clip medium">{skill.name}</span>
              <OwnerMark skill={skill} />
              <FitMark fit={skill.fit} />
            </span>
            <span className="cost count">{formatNumber(skill.tokens)}</span>
            <span className="cost count">{skill.tokens_on_use === null ? "–" : formatNumber(skill.tokens_on_use)}</span>
          </button>
        )}
      </VirtualList>
      <p className="small faint pane-note">{tokenizerNote(sight.tokenizer)}</p>
    </>
  );
}
