import { Boxes, ChevronDown, List, Plus, Table2, X } from "lucide-react";
import { useIsListed, useRead } from "../api/queries";
import { addCommands } from "../app/commands";
import { narrow, navigate, useNavigation } from "../app/navigation";
import { CommandItems } from "../commands/CommandItems";
import { Button, IconButton } from "../kit/Button";
import { Menu } from "../kit/Menu";
import { Segmented } from "../kit/Tabs";
import { openSets } from "../organising/SetsDialog";
import { accessLabel } from "../rights/access";
import { t } from "../text/i18n";
import { categoryLabel } from "./categories";
import { FilterMenu } from "./FilterMenu";
import type { Filter } from "./filter";
import { orderLabel, stateLabel } from "./filterCommands";
import { SearchField } from "./SearchField";
import type { Library } from "./useLibrary";

function FilterChip({ label, onClear }: { label: string; onClear: () => void }) {
  return (
    <button
      type="button"
      className="badge accent filter-chip"
      aria-label={t("Clear filter: {label}", { label })}
      onClick={onClear}
    >
      <span className="clip">{label}</span>
      <X />
    </button>
  );
}

function Chips({ library: { filter, groups, order } }: { library: Library }) {
  const agents = useRead("agents", filter.agent ? {} : null).data?.agents;
  const projects = useRead("projects", filter.project ? {} : null).data?.projects;
  const labels: [keyof Filter, string | null | undefined][] = [
    ["category", filter.category && categoryLabel(filter.category)],
    ["group", groups.find(({ id }) => id === filter.group)?.label],
    ["access", filter.access && accessLabel(filter.access)],
    ["state", filter.state && stateLabel(filter.state)],
    ["agent", agents?.find(({ id }) => id === filter.agent)?.name ?? filter.agent],
    ["project", projects?.find(({ path }) => path === filter.project)?.id ?? filter.project],
    ["tag", filter.tag],
    ["set", filter.set],
  ];
  if (order === "source" && labels.every(([, label]) => !label)) return null;
  return (
    <div className="row wrap list-filters">
      {labels.map(
        ([key, label]) => label && <FilterChip key={key} label={label} onClear={() => narrow({ [key]: null })} />,
      )}
      {order !== "source" && (
        <FilterChip
          label={t("Sorted by: {order}", { order: orderLabel(order) })}
          onClear={() => navigate({ order: "source" })}
        />
      )}
    </div>
  );
}

export function ListHeader({ library }: { library: Library }) {
  const { counts, filter } = library;
  const isTable = useNavigation((state) => state.isTable);
  const isListed = useIsListed();
  return (
    <header className="list-header">
      <div className="row list-bar">
        <Segmented
          label={t("Show")}
          value={filter.installed ? "installed" : "library"}
          onChange={(tab) => narrow({ installed: tab === "installed" })}
          choices={[
            { id: "library", label: t("Library"), count: isListed ? counts.library : undefined },
            { id: "installed", label: t("Installed"), count: isListed ? counts.installed : undefined },
          ]}
        />
        <span className="grow" />
        <Menu
          trigger={
            <Button className="add-menu" icon={Plus} aria-label={t("Add")}>
              <span>{t("Add")}</span>
              <ChevronDown className="faint" />
            </Button>
          }
        >
          <CommandItems of={addCommands()} />
        </Menu>
      </div>
      <div className="row list-search">
        <SearchField />
        <FilterMenu library={library} />
        <IconButton icon={Boxes} label={t("Sets…")} onClick={openSets} />
        <IconButton
          icon={isTable ? List : Table2}
          label={isTable ? t("Show as a list") : t("Show as a table")}
          onClick={() => navigate({ isTable: !isTable })}
        />
      </div>
      <Chips library={library} />
    </header>
  );
}
