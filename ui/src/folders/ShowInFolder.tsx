import { FolderOpen } from "lucide-react";
import { folderCommand } from "../desktop/commands";
import { IconButton } from "../kit/Button";
import { t } from "../text/i18n";

/** The file manager only selects it: a skill's file is never opened, since the system might run it. */
export function ShowInFolder({ path, name }: { path: string; name: string }) {
  return (
    <IconButton
      compact
      icon={FolderOpen}
      label={t("Show in folder: {name}", { name })}
      title={t("Show in folder")}
      onClick={folderCommand(() => path).run}
    />
  );
}
