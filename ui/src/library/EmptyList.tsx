import { Layers, PackagePlus, SearchX } from "lucide-react";
import { goTo, narrow, navigate } from "../app/navigation";
import { Button } from "../kit/Button";
import { Empty } from "../kit/display";
import { addSource } from "../sources/open";
import { t } from "../text/i18n";
import { isNarrowed, NO_FILTER } from "./filter";
import type { Library } from "./useLibrary";

export function EmptyList({ library: { filter, searched } }: { library: Library }) {
  if (searched || isNarrowed(filter)) {
    return (
      <Empty
        icon={SearchX}
        title={t("No skill matches")}
        text={t("Try other words or fewer filters, or look for new skills.")}
      >
        <Button onClick={() => navigate({ filter: NO_FILTER, query: "" })}>{t("Show all skills")}</Button>
        <Button onClick={() => goTo("discover")}>{t("Discover")}</Button>
      </Empty>
    );
  }
  if (filter.installed) {
    return (
      <Empty
        icon={Layers}
        title={t("Nothing is installed")}
        text={t("Install a skill from the Library, and your agents see it at once.")}
      >
        <Button onClick={() => narrow({ installed: false })}>{t("Open the Library")}</Button>
      </Empty>
    );
  }
  return (
    <Empty
      icon={PackagePlus}
      title={t("The Library is empty")}
      text={t("Add a source, or drop a folder on this window.")}
    >
      <Button onClick={() => void addSource()}>{t("Add source")}</Button>
    </Empty>
  );
}
