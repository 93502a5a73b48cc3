import { Boxes, FolderPlus, Trash2 } from "lucide-react";
import { act } from "../actions/act";
import type { SkillSet } from "../api/bindings";
import { useRead } from "../api/queries";
import { CommandItems } from "../commands/CommandItems";
import { IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Empty, TwoLines } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Menu, MenuLabel } from "../kit/Menu";
import { Switch } from "../kit/Switch";
import { formatList } from "../text/format";
import { formatNumber, t } from "../text/i18n";
import { projectCommands } from "./commands";

function SetRow({ name, skills, in_use }: SkillSet) {
  const projects = useRead("projects", {}).data?.projects ?? [];
  return (
    <li className="card-row">
      <TwoLines
        title={name}
        marks={<span className="count">{formatNumber(skills.length)}</span>}
        text={formatList(skills)}
      />
      <Menu trigger={<IconButton icon={FolderPlus} label={t("Add {name} to a project", { name })} />}>
        <MenuLabel text={t("Add to a project")} />
        <CommandItems of={projectCommands(projects, (project) => act("use_set", { set: name, project }))} />
      </Menu>
      <IconButton
        icon={Trash2}
        label={t("Delete the set {name}, and keep its skills", { name })}
        onClick={() => act("set_members", { set: name, on: false })}
      />
      <Switch
        label={t("Use the set {name}", { name })}
        on={in_use}
        onChange={(on) => act("use_set", { set: on ? name : null })}
      />
    </li>
  );
}

function SetsDialog() {
  return (
    <Dialog
      title={t("Sets")}
      text={t(
        "Switching to a set enables its skills and disables those of the previous set. Other skills stay as they are.",
      )}
    >
      <Loaded read={useRead("sets", {})}>
        {({ sets }) =>
          sets.length > 0 ? (
            <ul className="card">
              {sets.map((set) => (
                <SetRow key={set.name} {...set} />
              ))}
            </ul>
          ) : (
            <Empty icon={Boxes} title={t("No sets yet")} text={t("Select some skills in the list, and choose Sets.")} />
          )
        }
      </Loaded>
    </Dialog>
  );
}

export const openSets = () => openDialog(<SetsDialog />);
