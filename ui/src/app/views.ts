import {
  CircleArrowUp,
  Cloud,
  Compass,
  FileDiff,
  Folder,
  History,
  Layers,
  type LucideIcon,
  MessageSquareText,
  Settings2,
} from "lucide-react";
import { t } from "../text/i18n";
import type { View } from "./navigation";

export const views = (): { id: View; label: string; icon: LucideIcon }[] => [
  { id: "skills", label: t("Skills"), icon: Layers },
  { id: "projects", label: t("Projects"), icon: Folder },
  { id: "prompt", label: t("Prompt"), icon: MessageSquareText },
  { id: "activity", label: t("Activity"), icon: History },
  { id: "discover", label: t("Discover"), icon: Compass },
  { id: "changes", label: t("Changes"), icon: FileDiff },
  { id: "updates", label: t("Updates"), icon: CircleArrowUp },
  { id: "remotes", label: t("Remotes"), icon: Cloud },
  { id: "settings", label: t("Settings"), icon: Settings2 },
];
