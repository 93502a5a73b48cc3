import { ChevronDown, ChevronRight, File, FileCode, FileImage, FileText } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { toggled } from "../kit/toggled";
import { VirtualList } from "../kit/VirtualList";
import { isMarkdown, type TreeEntry, treeEntries } from "./tree";

type Props = {
  paths: string[];
  current: string;
  onOpen: (path: string) => void;
  mark?: (entry: TreeEntry) => ReactNode;
  /** A control with the class `action`, shown while the pointer or the focus is on the row. */
  action?: (entry: TreeEntry) => ReactNode;
};

function fileIcon(path: string) {
  if (isMarkdown(path) || path.endsWith(".txt")) return FileText;
  if (/\.(png|jpe?g|gif|webp|svg)$/i.test(path)) return FileImage;
  return /\.(py|sh|[cm]?[jt]s|json|ya?ml)$/i.test(path) ? FileCode : File;
}

export function FileTree({ paths, current, onOpen, mark, action }: Props) {
  const [closed, setClosed] = useState<string[]>([]);
  const entries = useMemo(() => treeEntries(paths, closed), [paths, closed]);
  return (
    <VirtualList items={entries} estimate={28} className="items file-tree">
      {(entry) => {
        const { path, name, depth, folder } = entry;
        const open = !closed.includes(path);
        const Icon = folder ? (open ? ChevronDown : ChevronRight) : fileIcon(path);
        return (
          <div key={path} className={action && "with-action"}>
            <button
              type="button"
              className="item"
              style={{ paddingLeft: 8 + 12 * depth }}
              title={path}
              aria-current={path === current}
              aria-expanded={folder ? open : undefined}
              onClick={() => (folder ? setClosed(toggled(closed, [path], open)) : onOpen(path))}
            >
              <Icon />
              <span className="clip grow">{name}</span>
              {mark?.(entry)}
            </button>
            {action?.(entry)}
          </div>
        );
      }}
    </VirtualList>
  );
}
