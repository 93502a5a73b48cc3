import { Ellipsis, EyeOff, FolderPlus } from "lucide-react";
import { openAdopt } from "../adopt/AdoptDialog";
import type { ChangedFolder, Changes, NewFolder } from "../api/bindings";
import { openChanges } from "../app/navigation";
import { CommandItems } from "../commands/CommandItems";
import { useOffer } from "../commands/offers";
import { IconButton } from "../kit/Button";
import { Badge, TwoLines } from "../kit/display";
import { Menu } from "../kit/Menu";
import { useShortPath } from "../kit/Path";
import { Count } from "../kit/Tabs";
import { VirtualList } from "../kit/VirtualList";
import { scopeName } from "../projects/usage";
import { formatList } from "../text/format";
import { t } from "../text/i18n";
import { leaveAlone } from "./commands";

type Entry = ChangedFolder | NewFolder;

function Mark({ of: { in_draft, conflicts_with } }: { of: ChangedFolder }) {
  if (conflicts_with) return <Badge tone="warn">{t("conflict")}</Badge>;
  return in_draft && <Badge tone="accent">{t("in draft")}</Badge>;
}

function Item({ entry, isCurrent }: { entry: Entry; isCurrent: boolean }) {
  const short = useShortPath();
  const isChanged = "version" in entry;
  return (
    <button
      type="button"
      className="item tall"
      aria-current={isCurrent}
      data-change={entry.name}
      onClick={() => openChanges(entry.folder)}
    >
      <TwoLines
        title={entry.name}
        marks={isChanged && <Mark of={entry} />}
        text={isChanged ? `${scopeName(entry)} · ${formatList(entry.files)}` : short(entry.folder)}
      />
    </button>
  );
}

export function ChangeList({ changes: { changed, new: found }, current }: { changes: Changes; current: Entry }) {
  const forAll = [
    { label: t("Adopt several…"), icon: FolderPlus, run: openAdopt },
    { label: t("Leave all alone"), icon: EyeOff, run: () => leaveAlone(found) },
  ];
  useOffer({ heading: t("New folders"), commands: found.length > 1 ? forAll : [] });
  const rows: (Entry | "changed" | "new")[] = [
    ...(changed.length > 0 ? ["changed" as const, ...changed] : []),
    ...(found.length > 0 ? ["new" as const, ...found] : []),
  ];
  return (
    <VirtualList items={rows} estimate={48} className="items">
      {(row) =>
        typeof row === "object" ? (
          <Item entry={row} isCurrent={row === current} />
        ) : (
          <div className="row change-heading">
            <h2 className="eyebrow">{row === "new" ? t("New folders") : t("Changed in place")}</h2>
            <Count of={(row === "new" ? found : changed).length} />
            <span className="grow" />
            {row === "new" && found.length > 1 && (
              <Menu trigger={<IconButton compact icon={Ellipsis} label={t("Actions for all new folders")} />}>
                <CommandItems of={forAll} />
              </Menu>
            )}
          </div>
        )
      }
    </VirtualList>
  );
}
