import { ListFilter } from "lucide-react";
import { Fragment } from "react";
import { CommandItems } from "../commands/CommandItems";
import { IconButton } from "../kit/Button";
import { Menu, MenuLabel } from "../kit/Menu";
import { t } from "../text/i18n";
import { useFilterGroups } from "./filterCommands";
import type { Library } from "./useLibrary";

function Items({ library }: { library: Library }) {
  return useFilterGroups(library, true).map(({ heading, commands }) => (
    <Fragment key={heading}>
      <MenuLabel text={heading} />
      <CommandItems of={commands} />
    </Fragment>
  ));
}

export function FilterMenu({ library }: { library: Library }) {
  return (
    <Menu trigger={<IconButton icon={ListFilter} label={t("Filter and sort")} />}>
      <Items library={library} />
    </Menu>
  );
}
