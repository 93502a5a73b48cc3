import type { ReactNode } from "react";
import type { Skill } from "../api/bindings";
import { CommandItems } from "../commands/CommandItems";
import { Menu } from "../kit/Menu";
import { useKnownCategories } from "./categories";
import { categoryCommands } from "./commands";

export function CategoryMenu({ skills, trigger }: { skills: Skill[]; trigger: ReactNode }) {
  return (
    <Menu align="start" trigger={trigger}>
      <CommandItems of={categoryCommands(skills, useKnownCategories())} />
    </Menu>
  );
}
