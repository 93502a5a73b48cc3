import { ListFilter } from "lucide-react";
import { CommandItems } from "../commands/CommandItems";
import { IconButton } from "../kit/Button";
import { Menu, MenuLabel } from "../kit/Menu";
import { t } from "../text/i18n";
import { accessCommands } from "./filterCommands";
import type { Library } from "./useLibrary";

export function AccessMenu({ library }: { library: Library }) {
  return (
    <Menu trigger={<IconButton icon={ListFilter} label={t("Filter by access")} />}>
      <MenuLabel text={t("Access")} />
      <CommandItems of={accessCommands(library)} />
    </Menu>
  );
}
