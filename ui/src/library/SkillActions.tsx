import { Download, FileArchive, Folder, FolderOutput, Globe, PackageMinus, Pencil, Power, Trash2 } from "lucide-react";
import { act } from "../actions/act";
import type { Skill } from "../api/bindings";
import { MenuItem, MenuLine } from "../kit/Menu";
import { exportSite } from "../site/SiteDialog";
import { ShareItems } from "../teams/ShareItems";
import { t } from "../text/i18n";
import { edit, exportSkill, flip, ids, isUnpublished, removable, switchable } from "./actions";

/** The menu items for what has no button of its own. `version` is the one to export, or null for the latest. */
export function SkillActions({ skills, version = null }: { skills: Skill[]; version?: string | null }) {
  const only = skills.length === 1 ? skills[0] : undefined;
  const installed = skills.filter((skill) => skill.installed && skill.origin !== "custom");
  return (
    <>
      {installed.length > 0 && (
        <MenuItem
          icon={PackageMinus}
          label={t("Uninstall")}
          onSelect={() => act("uninstall", { skills: ids(installed) })}
        />
      )}
      {only && !only.installed && !isUnpublished(only) && (
        <MenuItem
          icon={Folder}
          label={t("Install only for projects")}
          onSelect={() => act("install", { skills: [only.id], no_global: true })}
        />
      )}
      {only && (
        <>
          <ShareItems skill={only} />
          <MenuItem
            icon={FolderOutput}
            label={t("Export as a folder…")}
            onSelect={() => exportSkill(only, "folder", version)}
          />
          <MenuItem
            icon={FileArchive}
            label={t("Export as a zip…")}
            onSelect={() => exportSkill(only, "zip", version)}
          />
        </>
      )}
      <MenuItem icon={Globe} label={t("Export as a static site…")} onSelect={() => exportSite(skills)} />
      <MenuLine />
      <MenuItem
        danger
        icon={Trash2}
        label={t("Remove from Library")}
        disabled={removable(skills).length === 0}
        onSelect={() => act("remove", { skills: ids(removable(skills)) })}
      />
    </>
  );
}

/** What a right click in the list offers. */
export function RowActions({ skills }: { skills: Skill[] }) {
  const only = skills.length === 1 ? skills[0] : undefined;
  const members = switchable(skills);
  const installs = !members.some((skill) => skill.installed);
  const label = installs ? t("Install") : members.every((skill) => skill.enabled) ? t("Disable") : t("Enable");
  return (
    <>
      {only && <MenuItem icon={Pencil} label={t("Edit")} note="E" onSelect={() => edit(only)} />}
      {members.length > 0 && (
        <MenuItem icon={installs ? Download : Power} label={label} note={t("Space")} onSelect={() => flip(skills)} />
      )}
      <SkillActions skills={skills} />
    </>
  );
}
