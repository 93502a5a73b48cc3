import { useState } from "react";
import { act } from "../actions/act";
import type { Project } from "../api/bindings";
import { useRead } from "../api/queries";
import { Dialog } from "../kit/Dialog";
import { Badge, TwoLines } from "../kit/display";
import { CheckRow, SearchInput } from "../kit/inputs";
import { toggled } from "../kit/toggled";
import { VirtualList } from "../kit/VirtualList";
import { isUnpublished } from "../library/actions";
import { AccessBadge } from "../rights/access";
import { matches } from "../text/format";
import { plural, t } from "../text/i18n";

export function DeclareDialog({ project }: { project: Project }) {
  const [filter, setFilter] = useState("");
  const [chosen, setChosen] = useState<string[]>([]);
  const declared = new Set(project.skills.map(({ name }) => name));
  const offered = (useRead("list", {}).data?.skills ?? [])
    .filter((skill) => !skill.shadowed_by && !isUnpublished(skill) && !declared.has(skill.name))
    .filter(({ name, title, description }) => matches(filter, name, title, description))
    .sort(
      (a, b) =>
        Number(matches(filter, b.name)) - Number(matches(filter, a.name)) || Number(b.installed) - Number(a.installed),
    );

  return (
    <Dialog
      size="medium"
      flush
      title={t("Add skills to {id}", { id: project.id })}
      text={t("A skill that is not installed yet is installed for projects only.")}
      submit={{
        label: chosen.length > 0 ? plural(chosen.length, "Add {count} skill", "Add {count} skills") : t("Add skills"),
        disabled: chosen.length === 0,
        run: () => act("project_add", { project: project.path, skills: chosen }),
      }}
    >
      <div className="column grow chooser">
        <SearchInput label={t("Filter skills")} value={filter} onChange={setFilter} />
        {offered.length === 0 && <p className="padded faint">{t("Nothing matches.")}</p>}
        <VirtualList items={offered} estimate={48} className="items">
          {({ name, description, installed, access }) => (
            <CheckRow
              className="item tall"
              label={name}
              checked={chosen.includes(name)}
              onChange={(on) => setChosen(toggled(chosen, [name], on))}
            >
              <TwoLines
                title={name}
                text={description}
                marks={
                  <>
                    {installed && <Badge>{t("installed")}</Badge>}
                    <AccessBadge access={access} />
                  </>
                }
              />
            </CheckRow>
          )}
        </VirtualList>
      </div>
    </Dialog>
  );
}
