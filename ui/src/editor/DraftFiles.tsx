import { Ellipsis, File, FilePlus, GitMerge, Import, KeyRound } from "lucide-react";
import { useMemo } from "react";
import type { Draft } from "../api/bindings";
import { openEditor } from "../app/navigation";
import { CommandItems } from "../commands/CommandItems";
import { useOffer } from "../commands/offers";
import { FileTree } from "../files/FileTree";
import type { TreeEntry } from "../files/tree";
import { IconButton } from "../kit/Button";
import { Menu } from "../kit/Menu";
import { messageOf, t } from "../text/i18n";
import { fileCommands } from "./commands";
import { askForNewFile, pickIntoDraft } from "./fileActions";

export function DraftFiles({ draft, files, current }: { draft: Draft; files: string[]; current: string }) {
  const { name, conflicts } = draft;
  const paths = useMemo(() => [...new Set([...files, ...conflicts])], [files, conflicts]);
  const fileAt = (path: string) => draft.files.find((file) => file.path === path);

  const opening = useMemo(
    () => paths.map((path) => ({ label: path, icon: File, run: () => openEditor(name, path) })),
    [name, paths],
  );
  useOffer(
    { heading: current, commands: fileCommands(draft, current, false, current) },
    { heading: t("Files"), commands: opening, minor: true },
  );

  function mark({ path }: TreeEntry) {
    if (conflicts.includes(path)) return <GitMerge className="count conflict-mark" aria-label={t("In conflict")} />;
    const reason = fileAt(path)?.private;
    if (reason) {
      const label = t("Private: {reason}", { reason: messageOf(reason) });
      return (
        <span className="count row" role="img" aria-label={label} title={label}>
          <KeyRound />
        </span>
      );
    }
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
        <CommandItems of={fileCommands(draft, path, folder, current)} />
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
