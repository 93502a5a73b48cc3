import { getCurrentWebview } from "@tauri-apps/api/webview";
import { FolderInput } from "lucide-react";
import { useEffect, useState } from "react";
import { copyIntoDraft } from "../editor/fileActions";
import { Empty } from "../kit/display";
import { addSource } from "../sources/open";
import { t } from "../text/i18n";
import { useNavigation } from "./navigation";

async function take(paths: string[]) {
  const { editing } = useNavigation.getState();
  for (const path of paths) await (editing ? copyIntoDraft(editing.name, path, editing.path) : addSource(path));
}

export function DropZone() {
  const [over, setOver] = useState(false);
  const editing = useNavigation((state) => state.editing);

  useEffect(() => {
    const listening = getCurrentWebview().onDragDropEvent(({ payload }) => {
      // Dragged text enters with no paths.
      if (payload.type !== "over") setOver(payload.type === "enter" && payload.paths.length > 0);
      if (payload.type === "drop") void take(payload.paths);
    });
    return () => void listening.then((stop) => stop());
  }, []);

  if (!over) return null;
  return (
    <div className="drop-zone">
      {editing ? (
        <Empty
          icon={FolderInput}
          title={t("Drop to add to {name}", editing)}
          text={t("Files are copied into the draft.")}
        />
      ) : (
        <Empty
          icon={FolderInput}
          title={t("Drop to import")}
          text={t("A folder, a SKILL.md or an archive. You choose what is added.")}
        />
      )}
    </div>
  );
}
