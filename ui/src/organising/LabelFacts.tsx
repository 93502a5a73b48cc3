import { ChevronDown, Tags } from "lucide-react";
import type { Skill } from "../api/bindings";
import { CommandItems } from "../commands/CommandItems";
import { Button } from "../kit/Button";
import { Fact } from "../kit/display";
import { Menu, MenuLabel } from "../kit/Menu";
import { useWholeLibrary } from "../library/useLibrary";
import { formatList } from "../text/format";
import { t } from "../text/i18n";
import { favouriteCommand, labelsIn, noteCommand, setCommands, tagCommands } from "./commands";

export function LabelFacts({ skill }: { skill: Skill }) {
  const { tags, sets } = labelsIn(useWholeLibrary().all);
  if (skill.shadowed_by) return null;
  const own = [...(skill.favourite ? [t("Favourite")] : []), ...skill.tags];
  const trigger = (
    <Button look="ghost" compact className="inline-choice" icon={Tags} title={t("Tags, sets and your note")}>
      <span className={own.length > 0 ? "clip" : "faint"}>{formatList(own) || t("None")}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <>
      <Fact label={t("Tags")}>
        <Menu align="start" trigger={trigger}>
          <CommandItems of={[favouriteCommand([skill]), noteCommand(skill)]} />
          <MenuLabel text={t("Tags")} />
          <CommandItems staysOpen of={tagCommands([skill], tags)} />
          <MenuLabel text={t("Sets")} />
          <CommandItems staysOpen of={setCommands([skill], sets)} />
        </Menu>
      </Fact>
      <Fact label={t("Sets")} list={skill.sets} />
      <Fact label={t("Your note")}>
        {skill.note && (
          <button type="button" className="link keep-lines" onClick={noteCommand(skill).run}>
            {skill.note}
          </button>
        )}
      </Fact>
    </>
  );
}
