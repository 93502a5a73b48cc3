import {
  Box,
  Ellipsis,
  FileArchive,
  FolderGit2,
  FolderOpen,
  FolderPlus,
  GitBranch,
  Globe,
  Laptop,
  type LucideIcon,
  Plus,
  User,
  Users,
} from "lucide-react";
import { useMemo } from "react";
import type { Source, SourceKind } from "../api/bindings";
import { narrow } from "../app/navigation";
import { CommandItems } from "../commands/CommandItems";
import { IconButton } from "../kit/Button";
import { Menu } from "../kit/Menu";
import { sourceCommands } from "../sources/commands";
import { addSource } from "../sources/open";
import { t } from "../text/i18n";
import { FilterItem } from "./FilterItem";
import { type Group, groupOf } from "./filter";
import type { Library } from "./useLibrary";

const ICONS: Record<SourceKind, LucideIcon> = {
  local: FolderOpen,
  git: GitBranch,
  download: FileArchive,
  index: Globe,
  project: FolderGit2,
  adopted: FolderPlus,
  elsewhere: Laptop,
};

export function groupIcon({ id, source, team }: Group) {
  if (source) return ICONS[source.kind];
  return team ? Users : id === "custom" ? User : Box;
}

function SourceMenu({ source }: { source: Source }) {
  return (
    <Menu
      align="start"
      trigger={
        <IconButton
          compact
          className="action"
          icon={Ellipsis}
          label={t("Actions for {name}", { name: source.label })}
        />
      }
    >
      <CommandItems of={sourceCommands(source)} />
    </Menu>
  );
}

export function SourceFilters({ library: { all, groups, counts, filter } }: { library: Library }) {
  const used = useMemo(() => new Set(all.map(groupOf)), [all]);
  return (
    <section aria-label={t("Sources")}>
      <header className="row sidebar-heading">
        <h2 className="eyebrow grow">{t("Sources")}</h2>
        <IconButton compact icon={Plus} label={t("Add source")} onClick={() => void addSource()} />
      </header>
      {groups
        .filter(({ id, source }) => source || used.has(id))
        .map((group) => (
          <div key={group.id} className={group.source && "with-action"}>
            <FilterItem
              label={group.label}
              icon={groupIcon(group)}
              title={group.source?.address}
              count={counts.groups.get(group.id) ?? 0}
              on={group.id === filter.group}
              onClick={() => narrow({ group: group.id === filter.group ? null : group.id })}
            />
            {group.source && <SourceMenu source={group.source} />}
          </div>
        ))}
    </section>
  );
}
