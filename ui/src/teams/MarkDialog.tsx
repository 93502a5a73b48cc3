import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { Team, TeamSkill } from "../api/bindings";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { CheckRow, Field, Input } from "../kit/inputs";
import { toggled } from "../kit/toggled";
import { formatList } from "../text/format";
import { t } from "../text/i18n";

export const EVERYONE = "everyone";

const groupLabel = (group: string) => (group === EVERYONE ? t("Everyone") : group);

export const installedFor = ({ installed_for }: TeamSkill) => formatList(installed_for.map(groupLabel));

export const namedGroups = ({ groups }: Team) => groups.filter((group) => group !== EVERYONE);

export const openMarks = (team: Team, skill: TeamSkill) => openDialog(<MarkDialog team={team} skill={skill} />);

function MarkDialog({
  team,
  skill: { id, name, installed_for: before, required: wasRequired },
}: {
  team: Team;
  skill: TeamSkill;
}) {
  const [chosen, setChosen] = useState(before);
  const [another, setAnother] = useState("");
  const [required, setRequired] = useState(wasRequired);
  const { refusal, onRefusal } = useRefusal();
  const wanted = another.trim() ? [...chosen, another.trim()] : chosen;
  const added = wanted.filter((group) => !before.includes(group));
  const dropped = before.filter((group) => !wanted.includes(group));

  const requires = wanted.length > 0 && required !== wasRequired ? required : null;
  const mark = (groups: string[], on: boolean, required: boolean | null = null) =>
    (groups.length === 0 && required === null) ||
    act("team_mark", { skills: [id], on, groups, required, team: team.name }, { onRefusal });
  return (
    <Dialog
      title={t("Who gets {name}?", { name })}
      text={t("It is installed automatically for the members who accept the recommendations of {team}.", {
        team: team.name,
      })}
      submit={{
        label: t("Change the list"),
        disabled: added.length + dropped.length === 0 && requires === null,
        // Adding first, so that nobody who keeps it loses it in between.
        run: async () => (await mark(added, true, requires)) && mark(dropped, false),
      }}
    >
      <div className="card">
        {[EVERYONE, ...namedGroups(team)].map((group) => (
          <CheckRow
            key={group}
            className="card-row"
            label={groupLabel(group)}
            checked={chosen.includes(group)}
            onChange={(on) => setChosen(toggled(chosen, [group], on))}
          >
            <span className="clip">{groupLabel(group)}</span>
          </CheckRow>
        ))}
      </div>
      <Field
        label={t("A new group")}
        help={t("Members choose their own groups, and can still see and install every skill.")}
      >
        <Input placeholder={t("backend")} value={another} onChange={setAnother} />
      </Field>
      <CheckRow
        className="row"
        label={t("Required")}
        checked={required && wanted.length > 0}
        disabled={wanted.length === 0}
        onChange={setRequired}
      >
        <span>{t("Require it: members are told when it is off")}</span>
      </CheckRow>
      {refusal}
    </Dialog>
  );
}
