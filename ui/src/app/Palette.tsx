import { Title } from "@radix-ui/react-dialog";
import { Command } from "cmdk";
import { Folder, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useList, useRead } from "../api/queries";
import { Modal } from "../kit/Dialog";
import { useCloseDialog } from "../kit/dialogs";
import { SkillIcon } from "../library/categories";
import { useRemotes } from "../remotes/useRemotes";
import { matches } from "../text/format";
import { t } from "../text/i18n";
import { allCommands } from "./commands";
import { openProject, revealSkill } from "./navigation";

function Item({ id, run, children }: { id: string; run: () => unknown; children: ReactNode }) {
  const close = useCloseDialog();
  function choose() {
    close();
    run();
  }
  return (
    <Command.Item className="menu-item" value={id} onSelect={choose}>
      {children}
    </Command.Item>
  );
}

function Group({ heading, children }: { heading: string; children: ReactNode[] }) {
  return (
    children.length > 0 && (
      <Command.Group heading={<p className="menu-label eyebrow">{heading}</p>}>{children}</Command.Group>
    )
  );
}

export function Palette() {
  const [text, setText] = useState("");
  const typed = text.trim().toLowerCase();
  const projects = useRead("projects", {}).data?.projects ?? [];
  const remotes = useRemotes();
  const library = useList().data?.skills ?? [];
  const skills = typed ? library.filter(({ name, title }) => matches(typed, name, title)) : [];
  skills.sort((a, b) => Number(b.name.startsWith(typed)) - Number(a.name.startsWith(typed)));

  return (
    <Modal className="palette" closesOnOutsideClick>
      <Title hidden>{t("Commands")}</Title>
      <Command className="column" label={t("Commands")} shouldFilter={false} loop vimBindings={false}>
        <div className="bar">
          <Search className="faint" />
          <Command.Input
            value={text}
            onValueChange={setText}
            placeholder={t("Type a command, a skill or a project…")}
          />
        </div>
        <Command.List className="scroll items" label={t("Results")}>
          <Command.Empty className="padded faint">{t("Nothing matches.")}</Command.Empty>
          <Group heading={t("Commands")}>
            {allCommands(remotes)
              .filter(({ label }) => matches(typed, label))
              .map(({ label, icon: Icon, keys, run }) => (
                <Item key={label} id={label} run={run}>
                  <Icon />
                  <span className="clip grow">{label}</span>
                  {keys && <kbd>{keys}</kbd>}
                </Item>
              ))}
          </Group>
          <Group heading={t("Projects")}>
            {projects
              .filter(({ id }) => matches(typed, id))
              .map(({ id, path }) => (
                <Item key={path} id={path} run={() => openProject(path)}>
                  <Folder />
                  <span className="clip">{id}</span>
                </Item>
              ))}
          </Group>
          <Group heading={t("Skills")}>
            {skills.slice(0, 20).map((skill) => (
              <Item key={skill.id} id={skill.id} run={() => revealSkill(skill.id)}>
                <SkillIcon skill={skill} />
                <span className="clip">{skill.name}</span>
                <span className="clip grow faint">{skill.description}</span>
              </Item>
            ))}
          </Group>
        </Command.List>
      </Command>
    </Modal>
  );
}
