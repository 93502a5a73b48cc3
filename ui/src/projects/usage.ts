import type { Usage } from "../api/bindings";
import { t } from "../text/i18n";

export const scopeName = (usage: Pick<Usage, "project" | "project_id">) =>
  usage.project_id ?? usage.project ?? t("Global");
