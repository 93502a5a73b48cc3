import { ChevronDown, Download, Ellipsis, Pencil, Upload } from "lucide-react";
import { act } from "../actions/act";
import type { Skill, SkillDetail } from "../api/bindings";
import { useRead } from "../api/queries";
import { isChanged, useChanges } from "../changes/useChanges";
import { CommandItems } from "../commands/CommandItems";
import { Button, IconButton } from "../kit/Button";
import { Menu, MenuCheck } from "../kit/Menu";
import { LabelledSwitch } from "../kit/Switch";
import { edit, isUnpublished } from "../library/actions";
import { moreCommands } from "../library/commands";
import { groupOf } from "../library/filter";
import { useWholeLibrary } from "../library/useLibrary";
import { ManualSwitch } from "../organising/ManualSwitch";
import { openPublish } from "../publish/PublishDialog";
import { useTeamRemotes } from "../remotes/useRemotes";
import { isTreeId, versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { AgentsMenu } from "./AgentsMenu";
import { entryNamed, labelChoice, timelineOf } from "./timeline";

type Choosing = { skill: Skill; version: string | null; onVersion: (version: string | null) => void };

function VersionChoices({ skill, version, onVersion }: Choosing) {
  const history = useRead("history", { skill: skill.id }).data;
  const published = history ? timelineOf(history).filter(({ shadowed }) => !shadowed) : [];
  const draft = { ...labelChoice("draft"), version: "draft" };
  return [...(skill.has_draft ? [draft] : []), ...published].map(({ value, label, version: number }) => (
    <MenuCheck
      key={number}
      label={label}
      note={number === skill.version ? t("latest") : undefined}
      checked={version === null ? number === skill.version : value === version}
      onChange={() => onVersion(number === skill.version ? null : value)}
    />
  ));
}

function Flags({ skill, detail }: { skill: Skill; detail: SkillDetail | undefined }) {
  const skills = [skill.id];
  if (isUnpublished(skill)) return <span className="faint">{t("Not published yet.")}</span>;
  if (!skill.installed) {
    return (
      <Button look={skill.shadowed_by ? "plain" : "primary"} icon={Download} onClick={() => act("install", { skills })}>
        {t("Install")}
      </Button>
    );
  }
  return (
    <>
      <LabelledSwitch label={t("Enabled")} on={skill.enabled} onChange={(on) => act("set_enabled", { skills, on })} />
      <LabelledSwitch
        label={t("Global")}
        title={t("When off, agents see it only in the projects that add it.")}
        on={skill.global}
        onChange={(on) => act("set_global", { skills, on })}
      />
      <ManualSwitch skills={[skill]} />
      {detail && <AgentsMenu detail={detail} />}
    </>
  );
}

export function DetailHeader({ detail, ...choosing }: Choosing & { detail: SkillDetail | undefined }) {
  const { skill, version } = choosing;
  const group = useWholeLibrary().groups.find(({ id }) => id === groupOf(skill));
  const history = useRead("history", version ? { skill: skill.id } : null).data;
  const older = history && entryNamed(timelineOf(history), version);
  const teams = useTeamRemotes();
  const changes = useChanges().data;
  const title = skill.title || skill.name;
  const label = version === null && isTreeId(skill.version) ? t("latest") : versionLabel(version ?? skill.version);
  const origins = new Set([group?.label, skill.plugin]);
  return (
    <header className="detail-header">
      <div className="row">
        <h1 className="detail-title selectable" title={title}>
          {title}
        </h1>
        <Menu
          align="start"
          trigger={
            <button type="button" className={version ? "badge warn" : "badge"} title={t("Show another version")}>
              {older?.label ?? label}
              <ChevronDown />
            </button>
          }
        >
          <VersionChoices {...choosing} />
        </Menu>
        <span className="grow" />
        <Button icon={Pencil} onClick={() => edit(skill)}>
          {t("Edit")}
        </Button>
        {(skill.draft_changed || isChanged(skill, changes)) && (
          <Button look="primary" icon={Upload} onClick={() => openPublish(skill.name)}>
            {t("Publish")}
          </Button>
        )}
        <Menu trigger={<IconButton icon={Ellipsis} label={t("More actions")} />}>
          <CommandItems of={moreCommands([skill], teams, version)} />
        </Menu>
      </div>
      <p className="clip faint selectable">
        {[title !== skill.name && skill.name, ...origins].filter(Boolean).join("  ·  ")}
      </p>
      <div className="row wrap detail-switches">
        <Flags skill={skill} detail={detail} />
      </div>
    </header>
  );
}
