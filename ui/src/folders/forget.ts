import { FolderMinus } from "lucide-react";
import { act } from "../actions/act";
import type { Skill } from "../api/bindings";
import type { Command } from "../commands/command";
import { ids } from "../library/actions";
import { t } from "../text/i18n";

export const forgetCommand = (skills: Skill[]): Command => ({
  label: t("Stop managing"),
  icon: FolderMinus,
  note: t("folders stay"),
  run: () => act("forget", { skills: ids(skills) }),
});

export const forgetAllCommand = (): Command => ({
  ...forgetCommand([]),
  label: t("Stop managing all skills"),
  run: () => act("forget", { all: true }),
});
