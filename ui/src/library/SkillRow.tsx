import {
  Ban,
  CircleAlert,
  CircleArrowUp,
  FileDiff,
  FileX,
  Folder,
  Globe,
  Hand,
  type LucideIcon,
  PencilLine,
  Pin,
  ShieldAlert,
  Star,
  Unlink,
  Users,
} from "lucide-react";
import { act } from "../actions/act";
import type { Skill } from "../api/bindings";
import { Button, IconButton } from "../kit/Button";
import { classes } from "../kit/classes";
import { Badge, TwoLines } from "../kit/display";
import { Switch } from "../kit/Switch";
import { ACCESS_ICONS, accessLabel } from "../rights/access";
import { TeamAuthor } from "../teams/TeamFacts";
import { formatList, isTreeId, versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { memoWithText } from "../text/memoWithText";
import { isUnpublished } from "./actions";
import { SkillIcon } from "./categories";

function Mark({ icon: Icon, tone, label }: { icon: LucideIcon; tone: string; label: string }) {
  return (
    <span className={classes("mark", tone)} role="img" aria-label={label} title={label}>
      <Icon />
    </span>
  );
}

type Props = { skill: Skill; isChanged: boolean; isDamaged: boolean; aside: string };

function Marks({ skill, isChanged, isDamaged, aside }: Props) {
  const held = skill.pinned ?? skill.version;
  // A tree id tells a reader nothing. The author's version is that of the latest, so it does not do for a pin.
  const version = isTreeId(held) ? !skill.pinned && skill.declared_version : held;
  return (
    <>
      {version && !isUnpublished(skill) && <span className="count row-version">{versionLabel(version)}</span>}
      {skill.access !== "read" && (
        <Mark icon={ACCESS_ICONS[skill.access]} tone="faint" label={accessLabel(skill.access)} />
      )}
      {skill.favourite && <Mark icon={Star} tone="warn" label={t("Favourite")} />}
      {skill.manual && <Mark icon={Hand} tone="faint" label={t("Manual-only")} />}
      {skill.pinned && <Mark icon={Pin} tone="faint" label={t("Pinned")} />}
      {isDamaged && <Mark icon={FileX} tone="bad" label={t("Damaged in the Library")} />}
      {skill.has_errors && (
        <Mark icon={CircleAlert} tone="bad" label={t("Its SKILL.md has an error, so agents will not list it")} />
      )}
      {skill.findings > 0 && (
        <Mark icon={ShieldAlert} tone="warn" label={t("It has flagged lines, which are worth reading")} />
      )}
      {skill.update_available && <Mark icon={CircleArrowUp} tone="accent" label={t("Update available")} />}
      {skill.gone_upstream && <Mark icon={Unlink} tone="warn" label={t("Deleted from its source")} />}
      {isChanged && <Mark icon={FileDiff} tone="accent" label={t("Changed in place")} />}
      {skill.draft_changed && <Mark icon={PencilLine} tone="accent" label={t("Has unpublished changes")} />}
      {skill.withdrawn && <Mark icon={Ban} tone="warn" label={t("Withdrawn by its team")} />}
      {skill.shared_with.length > 0 && (
        <Mark icon={Users} tone="faint" label={t("Shared with {teams}", { teams: formatList(skill.shared_with) })} />
      )}
      {skill.team !== null && <TeamAuthor skill={skill} />}
      {skill.nested && <Badge>{t("inside another skill")}</Badge>}
      {aside && <span className="clip faint row-aside">{aside}</span>}
    </>
  );
}

/** The keyboard reaches these through Space and the detail pane, so Tab does not stop at each row. */
function Controls({ skill }: { skill: Skill }) {
  const skills = [skill.id];
  const { name } = skill;
  if (isUnpublished(skill)) return <Badge>{t("draft")}</Badge>;
  if (skill.shadowed_by) return <Badge>{t("not in use")}</Badge>;
  if (skill.withdrawn && !skill.installed) return <Badge>{t("withdrawn")}</Badge>;
  if (!skill.installed) {
    return (
      <Button
        compact
        look="ghost"
        className="install"
        tabIndex={-1}
        aria-label={t("Install {name}", { name })}
        onClick={() => act("install", { skills })}
      >
        {t("Install")}
      </Button>
    );
  }
  return (
    <>
      <IconButton
        compact
        className="global"
        icon={skill.global ? Globe : Folder}
        tabIndex={-1}
        label={t("Global: {name}", { name })}
        title={skill.global ? t("Global: agents see it everywhere") : t("Only in the projects that add it")}
        aria-pressed={skill.global}
        onClick={() => act("set_global", { skills, on: !skill.global })}
      />
      <Switch
        tabIndex={-1}
        label={t("Enable {name}", { name })}
        on={skill.enabled}
        onChange={(on) => act("set_enabled", { skills, on })}
      />
    </>
  );
}

export const SkillRow = memoWithText(({ skill, isChanged, isDamaged, aside }: Props) => (
  <>
    <span className="row-icon" data-on={skill.enabled}>
      <SkillIcon skill={skill} />
    </span>
    <TwoLines
      title={skill.name}
      marks={<Marks skill={skill} isChanged={isChanged} isDamaged={isDamaged} aside={aside} />}
      text={skill.description || (isDamaged ? t("Damaged in the Library") : t("No description"))}
    />
    <Controls skill={skill} />
  </>
));
