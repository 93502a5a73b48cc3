import { ListFilter } from "lucide-react";
import { narrow } from "../app/navigation";
import { IconButton } from "../kit/Button";
import { Menu, MenuCheck, MenuLabel } from "../kit/Menu";
import { ACCESS_ICONS, ACCESSES, accessLabel } from "../rights/access";
import { formatNumber, t } from "../text/i18n";
import type { Library } from "./useLibrary";

export function AccessMenu({ library: { counts, filter } }: { library: Library }) {
  return (
    <Menu trigger={<IconButton icon={ListFilter} label={t("Filter by access")} />}>
      <MenuLabel text={t("Access")} />
      {ACCESSES.map((access) => (
        <MenuCheck
          key={access}
          icon={ACCESS_ICONS[access]}
          label={accessLabel(access)}
          note={formatNumber(counts.accesses.get(access) ?? 0)}
          checked={access === filter.access}
          onChange={(on) => narrow({ access: on ? access : null })}
        />
      ))}
    </Menu>
  );
}
