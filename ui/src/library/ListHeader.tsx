import { ChevronDown, Plus, X } from "lucide-react";
import { useIsListed } from "../api/queries";
import { addCommands } from "../app/commands";
import { narrow } from "../app/navigation";
import { CommandItems } from "../commands/CommandItems";
import { Button } from "../kit/Button";
import { Menu } from "../kit/Menu";
import { Segmented } from "../kit/Tabs";
import { accessLabel } from "../rights/access";
import { t } from "../text/i18n";
import { AccessMenu } from "./AccessMenu";
import { categoryLabel } from "./categories";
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

export function ListHeader({ library }: { library: Library }) {
  const { counts, filter, groups } = library;
  const isListed = useIsListed();
  const group = groups.find(({ id }) => id === filter.group);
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
        <AccessMenu library={library} />
      </div>
      {(filter.category || group || filter.access) && (
        <div className="row list-filters">
          {filter.category && (
            <FilterChip label={categoryLabel(filter.category)} onClear={() => narrow({ category: null })} />
          )}
          {group && <FilterChip label={group.label} onClear={() => narrow({ group: null })} />}
          {filter.access && <FilterChip label={accessLabel(filter.access)} onClear={() => narrow({ access: null })} />}
        </div>
      )}
    </header>
  );
}
