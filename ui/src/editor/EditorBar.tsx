import {
  ArrowLeft,
  ChevronDown,
  Copy,
  Ellipsis,
  FlaskConical,
  Folder,
  GitMerge,
  Globe,
  Trash2,
  Upload,
} from "lucide-react";
import { act } from "../actions/act";
import { copy } from "../actions/copy";
import type { Draft } from "../api/bindings";
import { useRead } from "../api/queries";
import { goTo, openEditor } from "../app/navigation";
import { Button, IconButton } from "../kit/Button";
import { Badge } from "../kit/display";
import { Menu, MenuCheck, MenuItem, MenuLabel, MenuLine } from "../kit/Menu";
import { openPublish } from "../publish/PublishDialog";
import { shortcut, versionLabel } from "../text/format";
import { plural, t } from "../text/i18n";

function TryMenu({ draft: { name, used_by } }: { draft: Draft }) {
  const projects = useRead("projects", {}).data?.projects.filter(({ available }) => available) ?? [];
  const trying = used_by.filter((usage) => usage.trying_draft).map(({ project }) => project);
  const scopes = [{ id: t("Global"), path: null }, ...projects];
  const trigger = (
    <Button icon={FlaskConical} className={trying.length > 0 ? "accent" : undefined}>
      {trying.length > 0 ? t("Trying draft") : t("Try draft")}
      <ChevronDown className="faint" />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuLabel text={t("Let agents see the draft as you type")} />
      {scopes.map(({ id, path }) => (
        <MenuCheck
          key={path}
          icon={path ? Folder : Globe}
          label={id}
          checked={trying.includes(path)}
          onChange={(on) => act("try_draft", { name, on, project: path })}
        />
      ))}
    </Menu>
  );
}

function standing({ follows, changed }: Draft) {
  if (!follows) return t("Not published yet");
  const version = versionLabel(follows);
  return changed ? t("Changed since {version}", { version }) : t("Same as {version}", { version });
}

function DraftControls({ draft }: { draft: Draft }) {
  const { name, conflicts } = draft;
  const discard = async () => (await act("discard_draft", { name })) && goTo("skills");
  return (
    <>
      <Badge tone={draft.changed ? "accent" : undefined}>{t("draft")}</Badge>
      <span className="clip grow faint">{standing(draft)}</span>
      {conflicts.length > 0 && (
        <Button icon={GitMerge} className="warn" onClick={() => openEditor(name, conflicts[0])}>
          {plural(conflicts.length, "{count} conflict", "{count} conflicts")}
        </Button>
      )}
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
        <MenuItem icon={Copy} label={t("Copy the folder's path")} onSelect={() => copy(draft.path)} />
        <MenuLine />
        <MenuItem danger icon={Trash2} label={t("Discard draft")} onSelect={discard} />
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
