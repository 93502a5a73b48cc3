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
  RefreshCw,
  Trash2,
  User,
  Users,
} from "lucide-react";
import { useMemo } from "react";
import { act } from "../actions/act";
import type { Source, SourceKind } from "../api/bindings";
import { narrow } from "../app/navigation";
import { IconButton } from "../kit/Button";
import { Menu, MenuItem } from "../kit/Menu";
import { addSource } from "../sources/open";
import { t } from "../text/i18n";
import { checkUpdates } from "../updates/CheckDialog";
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
  const remove = async () => (await act("remove_source", { source: source.id })) && narrow({ group: null });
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
      {!["adopted", "project", "elsewhere"].includes(source.kind) && (
        <>
          <MenuItem icon={RefreshCw} label={t("Check for updates")} onSelect={() => checkUpdates(source)} />
          <MenuItem icon={Plus} label={t("Add more of its skills…")} onSelect={() => addSource(source.address)} />
        </>
      )}
      <MenuItem danger icon={Trash2} label={t("Remove source and its skills")} onSelect={remove} />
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
