import { Plus, RefreshCw, Trash2 } from "lucide-react";
import { act } from "../actions/act";
import type { Source } from "../api/bindings";
import { narrow } from "../app/navigation";
import type { Commands } from "../commands/command";
import { t } from "../text/i18n";
import { checkUpdates } from "../updates/CheckDialog";
import { addSource } from "./open";

export function sourceCommands(source: Source): Commands {
  const hasAddress = !["adopted", "project", "elsewhere"].includes(source.kind);
  return [
    hasAddress && { label: t("Check for updates"), icon: RefreshCw, run: () => checkUpdates(source) },
    hasAddress && { label: t("Add more of its skills…"), icon: Plus, run: () => addSource(source.address) },
    "line",
    {
      label: t("Remove source and its skills"),
      icon: Trash2,
      danger: true,
      run: async () => (await act("remove_source", { source: source.id })) && narrow({ group: null }),
    },
  ];
}
