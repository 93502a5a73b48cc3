import { ArrowLeft, ChevronDown, Ellipsis, FlaskConical, GitMerge, History, Upload } from "lucide-react";
import type { Draft } from "../api/bindings";
import { useRead } from "../api/queries";
import { goTo, openEditor } from "../app/navigation";
import { CommandItems } from "../commands/CommandItems";
import { useOffer } from "../commands/offers";
import { Button, IconButton } from "../kit/Button";
import { Badge } from "../kit/display";
import { Menu, MenuLabel } from "../kit/Menu";
import { Path } from "../kit/Path";
import { openPublish } from "../publish/PublishDialog";
import { basisLabel, shortcut } from "../text/format";
import { plural, t } from "../text/i18n";
import { draftCommands, publishCommand, tryCommands } from "./commands";
import { openStates } from "./StatesDialog";

function TryMenu({ draft }: { draft: Draft }) {
  const commands = tryCommands(draft, useRead("projects", {}).data?.projects ?? []);
  useOffer({ heading: t("Try draft"), commands, minor: true });
  const trying = draft.used_by.filter((usage) => usage.trying_draft);
  const trigger = (
    <Button icon={FlaskConical} className={trying.length > 0 ? "accent" : undefined}>
      {trying.length > 0 ? t("Trying draft") : t("Try draft")}
      <ChevronDown className="faint" />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuLabel text={t("Let agents see the draft as you type")} />
      <CommandItems of={commands} />
    </Menu>
  );
}

function standing({ follows, changed }: Draft) {
  if (!follows) return t("Not published yet");
  const version = basisLabel(follows);
  return changed ? t("Changed since {version}", { version }) : t("Same as {version}", { version });
}

function DraftControls({ draft }: { draft: Draft }) {
  const { name, conflicts } = draft;
  const back = { label: t("Back to skills"), icon: ArrowLeft, run: () => goTo("skills") };
  useOffer({ heading: name, commands: [publishCommand(name), back, ...draftCommands(draft)] });
  return (
    <>
      <Badge tone={draft.changed ? "accent" : undefined}>{t("draft")}</Badge>
      <span className="row grow faint">
        <span className="clip">{standing(draft)}</span>
        {draft.own_folder && <Path path={draft.path} />}
      </span>
      {conflicts.length > 0 && (
        <Button icon={GitMerge} className="warn" onClick={() => openEditor(name, conflicts[0])}>
          {plural(conflicts.length, "{count} conflict", "{count} conflicts")}
        </Button>
      )}
      <IconButton icon={History} label={t("Earlier states")} onClick={() => openStates(name)} />
      <TryMenu draft={draft} />
      <Button
        look={draft.changed && conflicts.length === 0 ? "primary" : "plain"}
        icon={Upload}
        title={shortcut("↵")}
        onClick={() => openPublish(name)}
      >
        {t("Publish")}
      </Button>
      <Menu trigger={<IconButton icon={Ellipsis} label={t("More actions")} />}>
        <CommandItems of={draftCommands(draft)} />
      </Menu>
    </>
  );
}

export function EditorBar({ name, draft }: { name: string; draft: Draft | undefined }) {
  return (
    <header className="bar editor-bar">
      <IconButton icon={ArrowLeft} label={t("Back to skills")} onClick={() => goTo("skills")} />
      <h1 className="clip">{name}</h1>
      {draft && <DraftControls draft={draft} />}
    </header>
  );
}
