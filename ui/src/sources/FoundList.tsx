import { ShieldAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Found } from "../api/bindings";
import { Badge, TwoLines } from "../kit/display";
import { Checkbox, CheckRow, SearchInput } from "../kit/inputs";
import { toggled } from "../kit/toggled";
import { VirtualList } from "../kit/VirtualList";
import { matches } from "../text/format";
import { formatNumber, plural, t } from "../text/i18n";

type Heading = { label: string; members: Found[] };

/** A marketplace's skills come under their plugins. */
function byPlugin(found: Found[]): (Heading | Found)[] {
  if (found.every(({ plugin }) => plugin === null)) return found;
  const plugins = new Map<string | null, Found[]>();
  for (const skill of found) plugins.set(skill.plugin, [...(plugins.get(skill.plugin) ?? []), skill]);
  return [...plugins]
    .sort(([a], [b]) => (a === null ? 1 : b === null ? -1 : a.localeCompare(b)))
    .flatMap(([plugin, members]) => [{ label: plugin ?? t("In no plugin"), members }, ...members]);
}

function Marks({ found: { status, nested, same_name, findings } }: { found: Found }) {
  return (
    <>
      {status === "same" && <Badge>{t("in Library")}</Badge>}
      {status === "changed" && <Badge tone="accent">{t("changed")}</Badge>}
      {nested && <Badge>{t("inside another skill")}</Badge>}
      {same_name && <Badge tone="warn">{t("same name")}</Badge>}
      {findings > 0 && (
        <Badge tone="warn" icon={ShieldAlert} title={plural(findings, "{count} flagged line", "{count} flagged lines")}>
          {findings}
        </Badge>
      )}
    </>
  );
}

type Props = {
  found: Found[];
  chosen: string[];
  onChosen: (paths: string[]) => void;
  shown: Found | undefined;
  onShow: (found: Found) => void;
  children: ReactNode;
};

export function FoundList({ found, chosen, onChosen, shown, onShow, children }: Props) {
  const [filter, setFilter] = useState("");
  const visible = found.filter(({ name, description, plugin }) => matches(filter, name, description, plugin ?? ""));
  const isChosen = new Set(chosen);

  function heading({ label, members }: Heading) {
    const count = members.filter(({ path }) => isChosen.has(path)).length;
    const whole = members.filter(({ nested }) => !nested);
    const all = count > 0 && whole.every(({ path }) => isChosen.has(path));
    const choose = (on: boolean) =>
      onChosen(
        toggled(
          chosen,
          (on ? whole : members).map(({ path }) => path),
          on,
        ),
      );
    return (
      <CheckRow className="item found-heading" label={label} checked={all} mixed={count > 0 && !all} onChange={choose}>
        <span className="clip grow">{label}</span>
        <span className="count">
          {t("{done} of {total}", { done: formatNumber(count), total: formatNumber(members.length) })}
        </span>
      </CheckRow>
    );
  }

  return (
    <div className="column found-list">
      <div className="stack tight found-tools">
        <SearchInput
          label={t("Filter skills")}
          value={filter}
          onChange={setFilter}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
        {heading({ label: filter ? t("All that match") : t("All"), members: visible })}
      </div>
      <VirtualList items={byPlugin(visible)} estimate={48} className="items">
        {(row) =>
          "members" in row ? (
            heading(row)
          ) : (
            <div className="item tall" aria-current={row === shown}>
              <Checkbox
                label={row.name}
                checked={isChosen.has(row.path)}
                onChange={(on) => onChosen(toggled(chosen, [row.path], on))}
              />
              <button type="button" className="row grow" onClick={() => onShow(row)}>
                <TwoLines title={row.name} marks={<Marks found={row} />} text={row.description || row.path} />
              </button>
            </div>
          )
        }
      </VirtualList>
      {children}
    </div>
  );
}
