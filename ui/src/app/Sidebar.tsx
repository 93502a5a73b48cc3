import { Search } from "lucide-react";
import { useChangeCount } from "../changes/useChanges";
import { IconButton } from "../kit/Button";
import { Badge } from "../kit/display";
import { Pane } from "../kit/Pane";
import { CategoryFilters } from "../library/CategoryFilters";
import { SourceFilters } from "../library/SourceFilters";
import { useLibrary } from "../library/useLibrary";
import { useRemotes } from "../remotes/useRemotes";
import { shortcut } from "../text/format";
import { formatNumber, t } from "../text/i18n";
import { useUpdateCount } from "../updates/useUpdateCount";
import { openPalette } from "./keys";
import { Logo } from "./Logo";
import { goTo, useNavigation, type View } from "./navigation";
import { views } from "./views";

export function Sidebar() {
  const current = useNavigation((state) => state.view);
  const updates = useUpdateCount();
  const counts: Partial<Record<View, number>> = { updates, changes: useChangeCount() };
  const library = useLibrary();
  const hasRemotes = useRemotes().length > 0;
  const listed = views().filter(({ id }) => id !== "remotes" || hasRemotes || id === current);
  return (
    <Pane id="sidebar" label={t("Sidebar")} className="sidebar" initial="clamp(192px, 15vw, 232px)" min={168}>
      <header className="row sidebar-head">
        <Logo size={22} />
        <strong className="grow">{t("Skillyard")}</strong>
        <IconButton icon={Search} label={t("Commands ({keys})", { keys: shortcut("K") })} onClick={openPalette} />
      </header>
      <nav className="sidebar-views" aria-label={t("Views")}>
        {listed.map(({ id, label, icon: Icon }) => (
          <button type="button" key={id} className="item medium" aria-current={id === current} onClick={() => goTo(id)}>
            <Icon />
            <span className="clip grow">{label}</span>
            {counts[id] ? <Badge tone="accent">{formatNumber(counts[id])}</Badge> : null}
          </button>
        ))}
      </nav>
      <div className="scroll grow sidebar-body">
        <CategoryFilters library={library} />
        <SourceFilters library={library} />
      </div>
    </Pane>
  );
}
