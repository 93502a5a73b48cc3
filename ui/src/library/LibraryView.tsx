import { Layers } from "lucide-react";
import { useDeferredValue, useEffect, useMemo, useState } from "react";
import type { Skill } from "../api/bindings";
import { CrashBoundary } from "../app/CrashBoundary";
import { useKeys } from "../app/keys";
import { navigate, useNavigation } from "../app/navigation";
import { isChanged } from "../changes/useChanges";
import { CommandItems } from "../commands/CommandItems";
import { DetailPane } from "../detail/DetailPane";
import { Empty } from "../kit/display";
import { isFocusIdle } from "../kit/focus";
import { Loaded } from "../kit/Loaded";
import { type Point, PointMenu } from "../kit/Menu";
import { Pane } from "../kit/Pane";
import { usePreferences } from "../kit/preferences";
import { useSettled } from "../kit/useSettled";
import { SkillTable } from "../organising/SkillTable";
import { openPublish } from "../publish/PublishDialog";
import { useTeamRemotes } from "../remotes/useRemotes";
import { formatRecent } from "../text/format";
import { t } from "../text/i18n";
import { summaryOfUse } from "../usage/SkillUse";
import { FirstLook } from "../usage/UseSettings";
import { useUses } from "../usage/useUses";
import { edit, flip } from "./actions";
import { skillCommands } from "./commands";
import { EmptyList } from "./EmptyList";
import { findSkill, groupOf, type Row, toRows } from "./filter";
import { ListHeader } from "./ListHeader";
import { SelectionPane } from "./SelectionPane";
import { focusList, SkillList } from "./SkillList";
import { type Gesture, select } from "./selection";
import { useLibrary } from "./useLibrary";
import { useSelectionOffer } from "./useSelectionOffer";
import "./library.css";

const TYPING_PAUSE = 150;

export const LibraryView = () => (useNavigation((state) => state.isTable) ? <TableView /> : <ListView />);

function TableView() {
  const library = useLibrary();
  return (
    <section className="column grow" aria-label={t("Skills")}>
      <ListHeader library={library} />
      <Loaded read={library.read}>
        {() => (library.shown.length > 0 ? <SkillTable skills={library.shown} /> : <EmptyList library={library} />)}
      </Loaded>
    </section>
  );
}

function ListView() {
  const library = useLibrary();
  const { shown, groups, searched } = library;
  const searching = searched !== undefined;
  const isRanked = searching || library.order !== "source";
  const uses = useUses();
  const selection = useNavigation((state) => state.selection);
  const collapsed = usePreferences((preferences) => preferences.collapsedGroups);
  const [menu, setMenu] = useState<Point | null>(null);

  // Results keep their rank, so they are not grouped.
  const rows = useMemo(
    (): Row[] => (isRanked ? shown.map((skill) => ({ skill })) : toRows(shown, groups, collapsed)),
    [shown, groups, collapsed, isRanked],
  );
  const order = useMemo(() => rows.filter((row) => "skill" in row).map(({ skill }) => skill.id), [rows]);
  const current = useMemo(
    () => findSkill(shown, selection.cursor) ?? findSkill(shown, order[0] ?? null),
    [shown, order, selection.cursor],
  );
  const several = useMemo(() => {
    const picked = new Set(selection.several);
    return picked.size > 1 ? shown.filter(({ id }) => picked.has(id)) : [];
  }, [shown, selection.several]);
  const selected = several.length > 1 ? several : current ? [current] : [];
  // The list answers a key before the document beside it is laid out, and a search waits for a pause.
  const isTyping = useSettled(searched, TYPING_PAUSE) !== searched && selection.cursor === null;
  const [held, setHeld] = useState(current);
  if (held !== current && !isTyping) setHeld(current);
  const detailed = useDeferredValue(held);

  function asideOf(skill: Skill) {
    const last = library.order === "last_use" && uses?.of(skill)?.last_used;
    const source = searching && groups.find(({ id }) => id === groupOf(skill))?.label;
    return [source, last ? formatRecent(last) : summaryOfUse(uses, skill)].filter(Boolean).join(" · ");
  }

  const choose = (id: string, gesture: Gesture) =>
    navigate({ selection: select({ ...selection, cursor: current?.id ?? null }, id, gesture, order) });

  function moveTo(index: number, { shiftKey }: { shiftKey: boolean }) {
    const id = order[Math.max(0, Math.min(index, order.length - 1))];
    if (id) choose(id, shiftKey ? "range" : "only");
  }

  const at = order.indexOf(current?.id ?? "");
  const listKeys: Record<string, (event: { shiftKey: boolean }) => unknown> = {
    ArrowDown: (event) => moveTo(at + 1, event),
    ArrowUp: (event) => moveTo(at - 1, event),
    PageDown: (event) => moveTo(at + 10, event),
    PageUp: (event) => moveTo(at - 10, event),
    Home: (event) => moveTo(0, event),
    End: (event) => moveTo(order.length, event),
    Escape: () => current && choose(current.id, "only"),
    " ": () => flip(selected),
  };

  useKeys({
    e: () => current && edit(current),
    "mod+enter": () => current && (current.has_draft || isChanged(current)) && openPublish(current.name),
    "mod+a": () => navigate({ selection: { ...selection, several: order } }),
  });

  const teams = useTeamRemotes();
  useSelectionOffer(selected);

  const loaded = library.read.data !== undefined;
  useEffect(() => {
    if (loaded && isFocusIdle()) focusList();
  }, [loaded]);

  return (
    <>
      <Pane id="list" label={t("Skills")} initial="clamp(300px, 30vw, 480px)" min={272}>
        <ListHeader library={library} />
        <FirstLook />
        <Loaded read={library.read}>
          {() =>
            rows.length === 0 ? (
              <EmptyList library={library} />
            ) : (
              <SkillList
                rows={rows}
                cursor={current?.id}
                scope={JSON.stringify([library.filter, searching, library.order])}
                selected={selected}
                keys={listKeys}
                asideOf={asideOf}
                onChoose={choose}
                onMenu={setMenu}
              />
            )
          }
        </Loaded>
      </Pane>
      {menu && (
        <PointMenu at={menu} label={t("Actions for the selection")} onClose={() => setMenu(null)}>
          <CommandItems of={skillCommands(selected, teams)} />
        </PointMenu>
      )}
      <div className="column grow detail-slot">
        {selected.length > 1 ? (
          <SelectionPane skills={selected} />
        ) : detailed ? (
          <CrashBoundary key={detailed.id}>
            <DetailPane skill={detailed} />
          </CrashBoundary>
        ) : (
          shown.length > 0 && (
            <Empty icon={Layers} title={t("No skill selected")} text={t("Choose one in the list to read it here.")} />
          )
        )}
      </div>
    </>
  );
}
