import { LayoutGrid } from "lucide-react";
import { useMemo } from "react";
import { narrow } from "../app/navigation";
import { t } from "../text/i18n";
import { categoryIcon, categoryLabel, useKnownCategories } from "./categories";
import { FilterItem } from "./FilterItem";
import type { Library } from "./useLibrary";

export function CategoryFilters({ library: { all, counts, filter } }: { library: Library }) {
  const known = useKnownCategories();
  // Every category in the Library is listed, even at zero, so that rows stay put while the user types.
  const used = useMemo(() => new Set(all.map(({ category }) => category)), [all]);
  const categories = [...new Set([...known, ...[...used].sort()])]
    .filter((id) => used.has(id) || id === filter.category)
    .sort((a, b) => Number(a === "other") - Number(b === "other"));
  return (
    <section aria-label={t("Categories")}>
      <h2 className="row eyebrow sidebar-heading">{t("Categories")}</h2>
      <FilterItem
        label={t("All")}
        icon={LayoutGrid}
        count={counts.anyCategory}
        on={filter.category === null}
        onClick={() => narrow({ category: null })}
      />
      {categories.map((category) => (
        <FilterItem
          key={category}
          label={categoryLabel(category)}
          icon={categoryIcon(category)}
          count={counts.categories.get(category) ?? 0}
          on={category === filter.category}
          onClick={() => narrow({ category })}
        />
      ))}
    </section>
  );
}
