import type { ReactNode } from "react";
import { act } from "../actions/act";
import type { Skill } from "../api/bindings";
import { Menu, MenuCheck, MenuItem, MenuLine } from "../kit/Menu";
import { t } from "../text/i18n";
import { ids } from "./actions";
import { categoryIcon, categoryLabel, useKnownCategories } from "./categories";

export function CategoryMenu({ skills, trigger }: { skills: Skill[]; trigger: ReactNode }) {
  const choose = (category: string | null) => act("set_category", { skills: ids(skills), category });
  return (
    <Menu align="start" trigger={trigger}>
      {useKnownCategories().map((category) => (
        <MenuCheck
          key={category}
          icon={categoryIcon(category)}
          label={categoryLabel(category)}
          checked={skills.every((skill) => skill.category === category)}
          onChange={() => choose(category)}
        />
      ))}
      {skills.some((skill) => skill.category_chosen) && (
        <>
          <MenuLine />
          <MenuItem label={t("Use the declared or inferred one")} onSelect={() => choose(null)} />
        </>
      )}
    </Menu>
  );
}
