import { Title } from "@radix-ui/react-dialog";
import { Command as Cmdk } from "cmdk";
import { Check, Folder, Search } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useList, useRead } from "../api/queries";
import { type Command, type CommandGroup, isCommand } from "../commands/command";
import { useOffers, usePaletteOpen } from "../commands/offers";
import { best, raterFor, search } from "../commands/search";
import { classes } from "../kit/classes";
import { useComposed } from "../kit/composition";
import { Modal } from "../kit/Dialog";
import { useCloseDialog } from "../kit/dialogs";
import { categoryIcon } from "../library/categories";
import { useFilterCommands } from "../library/filterCommands";
import { useRemotes } from "../remotes/useRemotes";
import { useSettingsCommands } from "../settings/commands";
import { t } from "../text/i18n";
import { allCommands } from "./commands";
import { openProject, revealSkill } from "./navigation";

function Item({ id, command: { label, icon: Icon, note, danger, checked, run } }: { id: string; command: Command }) {
  const close = useCloseDialog();
  function choose() {
    close();
    run();
  }
  return (
    <Cmdk.Item className={classes("menu-item", danger && "bad")} value={id} aria-checked={checked} onSelect={choose}>
      {Icon ? <Icon /> : <span className="no-icon" />}
      <span className="clip palette-label">{label}</span>
      <span className="clip grow small faint palette-note">{note}</span>
      {checked && <Check className="menu-check" />}
    </Cmdk.Item>
  );
}

function useSkillCommands(text: string): Command[] {
  const skills = useList().data?.skills;
  return useMemo(() => {
    if (!skills || !text.trim()) return [];
    const rate = raterFor(text);
    return best(skills, ({ name, title }) => Math.max(rate(name), rate(title))).map(({ item: skill }) => ({
      label: rate(skill.name) >= rate(skill.title) ? skill.name : skill.title,
      icon: categoryIcon(skill.category),
      note: skill.description,
      run: () => revealSkill(skill.id),
    }));
  }, [skills, text]);
}

function useGroups(text: string): CommandGroup[] {
  const offered = Object.values(useOffers()).flat();
  const projects = useRead("projects", {}).data?.projects ?? [];
  // Where a view has its own form of a general command, that one is meant.
  const taken = new Set(
    offered.flatMap(({ commands, minor }) => (minor ? [] : commands.filter(isCommand).map(({ label }) => label))),
  );
  return [
    ...offered,
    { heading: t("Commands"), commands: allCommands(useRemotes()).filter(({ label }) => !taken.has(label)) },
    {
      heading: t("Projects"),
      commands: projects.map(({ id, path }) => ({ label: id, icon: Folder, run: () => openProject(path) })),
    },
    { heading: t("Skills"), commands: useSkillCommands(text) },
    ...useFilterCommands(),
    ...useSettingsCommands(),
  ];
}

/** Gives each item a key that stays while late answers add others around it. */
function keyed<T>(items: T[], nameOf: (item: T) => string): [string, T][] {
  const seen = new Map<string, number>();
  return items.map((item) => {
    const name = nameOf(item);
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return [`${name} ${seen.get(name)}`, item];
  });
}

export function Palette() {
  const [text, setText] = useState("");
  const { onText, ...input } = useComposed(text, setText);
  const found = search(useGroups(text), text);
  useEffect(() => {
    usePaletteOpen.setState(true, true);
    return () => usePaletteOpen.setState(false, true);
  }, []);

  return (
    <Modal className="palette" closesOnOutsideClick>
      <Title hidden>{t("Commands")}</Title>
      {/* A resting pointer would choose whatever comes to lie under it, and Enter would run that. */}
      <Cmdk
        className="column"
        label={t("Commands")}
        shouldFilter={false}
        loop
        vimBindings={false}
        disablePointerSelection
      >
        <div className="bar">
          <Search className="faint" />
          <Cmdk.Input {...input} onValueChange={onText} placeholder={t("Type a command, a skill or a project…")} />
        </div>
        {found.length === 0 && (
          <p className="padded faint" role="status">
            {t("Nothing matches.")}
          </p>
        )}
        <Cmdk.List className="scroll items" label={t("Results")} hidden={found.length === 0}>
          {keyed(found, ({ heading }) => heading).map(([group, { heading, commands }]) => (
            <Cmdk.Group key={group} value={group} heading={<p className="menu-label eyebrow clip">{heading}</p>}>
              {keyed(commands, ({ label }) => label).map(([key, command]) => (
                <Item key={key} id={`${group} ${key}`} command={command} />
              ))}
            </Cmdk.Group>
          ))}
        </Cmdk.List>
      </Cmdk>
    </Modal>
  );
}
