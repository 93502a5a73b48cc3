import { Ellipsis, FilePlus, GitMerge, Import, Pencil, Terminal, Trash2 } from "lucide-react";
import { useMemo } from "react";
import { act } from "../actions/act";
import type { Draft } from "../api/bindings";
import { openEditor } from "../app/navigation";
import { FileTree } from "../files/FileTree";
import type { TreeEntry } from "../files/tree";
import { IconButton } from "../kit/Button";
import { Menu, MenuCheck, MenuItem, MenuLine } from "../kit/Menu";
import { t } from "../text/i18n";
import { askForNewFile, askToRename, pickIntoDraft } from "./fileActions";

export function DraftFiles({ draft, files, current }: { draft: Draft; files: string[]; current: string }) {
  const { name, conflicts } = draft;
  const paths = useMemo(() => [...new Set([...files, ...conflicts])], [files, conflicts]);
  const fileAt = (path: string) => draft.files.find((file) => file.path === path);

  function mark({ path }: TreeEntry) {
    if (conflicts.includes(path)) return <GitMerge className="count conflict-mark" aria-label={t("In conflict")} />;
    const change = fileAt(path)?.change;
    const label = change === "added" ? t("New") : t("Changed");
    return (
      change && <span className="count change-dot" role="img" data-change={change} aria-label={label} title={label} />
    );
  }

  const actions = ({ path, folder }: TreeEntry) =>
    path !== "SKILL.md" && (
      <Menu
        align="start"
        trigger={
          <IconButton compact className="action" icon={Ellipsis} label={t("Actions for {name}", { name: path })} />
        }
      >
        <MenuItem icon={Pencil} label={t("Rename…")} onSelect={() => askToRename(name, path, current)} />
        {folder ? (
          <MenuItem icon={FilePlus} label={t("New file here…")} onSelect={() => askForNewFile(name, path)} />
        ) : (
          <MenuCheck
            icon={Terminal}
            label={t("Executable")}
            checked={fileAt(path)?.executable ?? false}
            onChange={(on) => act("set_executable", { name, path, on })}
          />
        )}
        <MenuLine />
        <MenuItem danger icon={Trash2} label={t("Delete")} onSelect={() => act("delete_file", { name, path })} />
      </Menu>
    );

  return (
    <section className="column draft-files" aria-label={t("Files")}>
      <header className="bar slim">
        <h2 className="eyebrow grow">{t("Files")}</h2>
        <IconButton compact icon={Import} label={t("Copy a file in")} onClick={() => pickIntoDraft(name)} />
        <IconButton compact icon={FilePlus} label={t("New file")} onClick={() => askForNewFile(name)} />
      </header>
      <FileTree
        paths={paths}
        current={current}
        onOpen={(path) => openEditor(name, path)}
        mark={mark}
        action={actions}
      />
    </section>
  );
}
