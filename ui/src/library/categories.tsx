import {
  Atom,
  BookOpen,
  ChartColumn,
  Code,
  Gem,
  ListChecks,
  type LucideIcon,
  Megaphone,
  Palette,
  PenLine,
  Plug,
  Server,
  Shapes,
  Shield,
  Tag,
} from "lucide-react";
import type { Skill } from "../api/bindings";
import { useOverview } from "../api/queries";
import { t } from "../text/i18n";

const ICONS = new Map<string, LucideIcon>([
  ["core", Gem],
  ["research", BookOpen],
  ["productivity", ListChecks],
  ["data", ChartColumn],
  ["integrations", Plug],
  ["development", Code],
  ["operations", Server],
  ["security", Shield],
  ["design", Palette],
  ["writing", PenLine],
  ["marketing", Megaphone],
  ["science", Atom],
  ["other", Shapes],
]);

export const categoryIcon = (category: string) => ICONS.get(category) ?? Tag;

export function categoryLabel(category: string) {
  const label = category.charAt(0).toUpperCase() + category.slice(1);
  return ICONS.has(category) ? t(label) : label;
}

export const useKnownCategories = () => useOverview("categories").data ?? [];

/** The emoji that a skill declares, or else its category's icon. */
export function SkillIcon({ skill }: { skill: Pick<Skill, "icon" | "category"> }) {
  const Icon = categoryIcon(skill.category);
  const emoji = skill.icon && /^\p{Extended_Pictographic}\P{L}{0,10}$/u.test(skill.icon);
  return emoji ? <span aria-hidden>{skill.icon}</span> : <Icon />;
}
