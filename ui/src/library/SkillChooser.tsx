import { useState } from "react";
import type { Skill } from "../api/bindings";
import { useList } from "../api/queries";
import { Badge, TwoLines } from "../kit/display";
import { CheckRow, SearchInput } from "../kit/inputs";
import { VirtualList } from "../kit/VirtualList";
import { AccessBadge } from "../rights/access";
import { matches } from "../text/format";
import { t } from "../text/i18n";
import { ids, isUnpublished } from "./actions";

type Props = { offers?: (skill: Skill) => boolean; chosen: Skill[]; onChange: (chosen: Skill[]) => void };

/** The body of a flush dialog, to choose among the skills that names resolve to. */
export function SkillChooser({ offers = () => true, chosen, onChange }: Props) {
  const [filter, setFilter] = useState("");
  const [given] = useState(() => new Set(ids(chosen)));
  const picked = new Set(ids(chosen));
  const weight = (skill: Skill) =>
    8 * Number(matches(filter, skill.name)) +
    4 * Number(given.has(skill.id)) +
    2 * Number(skill.origin === "custom") +
    Number(skill.installed);
  const offered = (useList().data?.skills ?? [])
    .filter((skill) => given.has(skill.id) || (!skill.shadowed_by && !isUnpublished(skill) && offers(skill)))
    .filter(({ name, title, description }) => matches(filter, name, title, description))
    .sort((a, b) => weight(b) - weight(a));

  return (
    <div className="column grow chooser">
      <SearchInput label={t("Filter skills")} value={filter} onChange={setFilter} />
      {offered.length === 0 && <p className="padded faint">{t("Nothing matches.")}</p>}
      <VirtualList items={offered} estimate={48} className="items">
        {(skill) => (
          <CheckRow
            className="item tall"
            label={skill.name}
            checked={picked.has(skill.id)}
            onChange={(on) => onChange(on ? [...chosen, skill] : chosen.filter(({ id }) => id !== skill.id))}
          >
            <TwoLines
              title={skill.name}
              text={skill.description}
              marks={
                <>
                  {skill.installed && <Badge>{t("installed")}</Badge>}
                  <AccessBadge access={skill.access} />
                </>
              }
            />
          </CheckRow>
        )}
      </VirtualList>
    </div>
  );
}
