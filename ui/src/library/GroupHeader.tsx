import { ArrowUp, ChevronDown, ChevronRight, Users } from "lucide-react";
import { useIsListed } from "../api/queries";
import { Button } from "../kit/Button";
import { Badge } from "../kit/display";
import { usePreferences } from "../kit/preferences";
import { Switch } from "../kit/Switch";
import { Count } from "../kit/Tabs";
import { toggled } from "../kit/toggled";
import { formatNumber, plural, t } from "../text/i18n";
import { memoWithText } from "../text/memoWithText";
import { askToInstall, installable, installedOf, switchAll } from "./actions";
import type { GroupRow } from "./filter";

export const GroupHeader = memoWithText(({ group, skills, collapsed }: GroupRow) => {
  const isListed = useIsListed();
  const members = isListed ? installedOf(skills) : [];
  const idle = isListed ? installable(skills).length : 0;
  const enabled = members.filter((skill) => skill.enabled).length;
  const updates = skills.filter((skill) => skill.update_available).length;
  const label = plural(
    members.length,
    "Enable the {count} installed skill in {group}",
    "Enable the {count} installed skills in {group}",
    { group: group.label },
  );
  const fold = () =>
    usePreferences.setState(({ collapsedGroups }) => ({
      collapsedGroups: toggled(collapsedGroups, [group.id], !collapsed),
    }));
  return (
    <>
      <button type="button" className="row grow" aria-expanded={!collapsed} onClick={fold}>
        {collapsed ? <ChevronRight /> : <ChevronDown />}
        <span className="clip">{group.label}</span>
        {group.team && <Badge icon={Users}>{t("team")}</Badge>}
        <Count of={isListed ? skills.length : undefined} />
        {updates > 0 && (
          <Badge tone="accent" icon={ArrowUp} title={plural(updates, "{count} update", "{count} updates")}>
            {updates}
          </Badge>
        )}
      </button>
      {idle > 0 && (
        <Button
          compact
          look="ghost"
          className="install"
          aria-label={t("Install {count} in {group}", { count: formatNumber(idle), group: group.label })}
          onClick={() => askToInstall(skills)}
        >
          {t("Install {count}", { count: formatNumber(idle) })}
        </Button>
      )}
      {members.length > 0 && (
        <Switch
          label={label}
          title={label}
          on={enabled === members.length}
          mixed={enabled > 0 && enabled < members.length}
          onChange={(on) => switchAll(members, on)}
        />
      )}
    </>
  );
});
