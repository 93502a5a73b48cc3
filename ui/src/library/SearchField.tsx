import type { KeyboardEvent } from "react";
import { navigate, useNavigation } from "../app/navigation";
import { SearchInput } from "../kit/inputs";
import { t } from "../text/i18n";
import { focusList } from "./SkillList";
import { useSearch } from "./search";
import { NOTHING_SELECTED } from "./selection";

const search = (query: string) => navigate({ query, selection: NOTHING_SELECTED });

function leaveSearch(event: KeyboardEvent) {
  if (!["ArrowDown", "Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Escape") search("");
  focusList();
}

export function SearchField() {
  const query = useNavigation((state) => state.query);
  const isWaiting = useSearch(({ isLoading, isPlaceholderData }) => isLoading || isPlaceholderData);
  return (
    <SearchInput
      className="grow"
      id="skill-search"
      label={t("Search skills")}
      hint="/"
      aria-busy={isWaiting}
      value={query}
      onChange={search}
      onKeyDown={leaveSearch}
    />
  );
}
