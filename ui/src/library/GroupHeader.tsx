import { ArrowUp, ChevronDown, ChevronRight, Users } from "lucide-react";
import { useIsListed } from "../api/queries";
import { Badge } from "../kit/display";
import { usePreferences } from "../kit/preferences";
import { Switch } from "../kit/Switch";
import { Count } from "../kit/Tabs";
import { toggled } from "../kit/toggled";
import { plural, t } from "../text/i18n";
import { memoWithText } from "../text/memoWithText";
import { switchAll, switchable } from "./actions";
import type { GroupRow } from "./filter";

export const GroupHeader = memoWithText(({ group, skills, collapsed }: GroupRow) => {
  const isListed = useIsListed();
  const members = isListed ? switchable(skills) : [];
  const enabled = members.filter((skill) => skill.enabled).length;
  const updates = skills.filter((skill) => skill.update_available).length;
  const label = t("Enable all in {group}", { group: group.label });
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
