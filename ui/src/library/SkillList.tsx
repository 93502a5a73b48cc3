import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type MouseEvent, useCallback, useEffect, useEffectEvent, useMemo, useRef } from "react";
import type { Skill } from "../api/bindings";
import { isChanged, useChanges } from "../changes/useChanges";
import { useDamaged } from "../doctor/useDamaged";
import type { Point } from "../kit/Menu";
import { t } from "../text/i18n";
import { ids } from "./actions";
import type { Row } from "./filter";
import { ListRow } from "./ListRow";
import type { Gesture } from "./selection";

const GROUP_HEIGHT = 32;
const SKILL_HEIGHT = 44;

type Props = {
  rows: Row[];
  cursor: string | undefined;
  /** Differs for each choice of filters. */
  scope: string;
  selected: Skill[];
  keys: Record<string, (event: KeyboardEvent) => unknown>;
  /** What a row says of its source and its uses. */
  asideOf: (skill: Skill) => string;
  onChoose: (id: string, gesture: Gesture) => void;
  onMenu: (at: Point) => void;
};

export const focusList = () => document.getElementById("skill-list")?.focus();

const keyOf = (row: Row | undefined) => (!row ? "" : "skill" in row ? row.skill.id : `group:${row.group.id}`);

export function SkillList({ rows, cursor, scope, selected, keys, asideOf, onChoose, onMenu }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const headers = useMemo(() => rows.flatMap((row, index) => ("group" in row ? [index] : [])), [rows]);
  const headerAbove = (index: number) => headers.findLast((header) => header <= index);

  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keyOf(rows[index]), [rows]),
    estimateSize: (index) => (rows[index] && "group" in rows[index] ? GROUP_HEIGHT : SKILL_HEIGHT),
    overscan: 4,
    paddingEnd: 8,
    scrollPaddingStart: GROUP_HEIGHT,
    rangeExtractor: (range) =>
      [...new Set([headerAbove(range.startIndex) ?? range.startIndex, ...defaultRangeExtractor(range)])].sort(
        (a, b) => a - b,
      ),
  });
  const items = list.getVirtualItems();
  const stuck = headerAbove(list.range?.startIndex ?? 0);

  const cursorIndex = useMemo(() => rows.findIndex((row) => keyOf(row) === cursor), [rows, cursor]);
  const showCursor = useEffectEvent(() => {
    const isNear = items.some(({ index }) => index === cursorIndex);
    if (cursorIndex >= 0) list.scrollToIndex(cursorIndex, { align: isNear ? "auto" : "center" });
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: under other filters, the same skill is in another place.
  useEffect(() => {
    if (cursor) showCursor();
  }, [cursor, scope]);

  function onKeyDown(event: KeyboardEvent) {
    const action = keys[event.key];
    if (!action || (event.key === " " && event.target !== event.currentTarget)) return;
    event.preventDefault();
    action(event);
  }

  const changes = useChanges().data;
  const isDamaged = useDamaged();
  const picked = useMemo(() => new Set(ids(selected)), [selected]);

  function skillAt({ target }: MouseEvent) {
    const row = rows[Number((target as Element).closest("[role=row]")?.getAttribute("aria-rowindex")) - 1];
    return row && "skill" in row ? row.skill.id : undefined;
  }

  function onClick(event: MouseEvent) {
    const id = skillAt(event);
    if (id) onChoose(id, event.shiftKey ? "range" : event.ctrlKey || event.metaKey ? "toggle" : "only");
  }

  function onContextMenu(event: MouseEvent) {
    const id = skillAt(event);
    if (!id) return;
    event.preventDefault();
    if (!picked.has(id)) onChoose(id, "only");
    onMenu({ x: event.clientX, y: event.clientY });
  }

  return (
    <div
      ref={scroller}
      id="skill-list"
      className="scroll grow"
      role="grid"
      tabIndex={0}
      aria-label={t("Skills")}
      aria-multiselectable
      aria-rowcount={rows.length}
      aria-activedescendant={items.some(({ index }) => index === cursorIndex) ? `skill-row-${cursorIndex}` : undefined}
      data-landing
      onKeyDown={onKeyDown}
      onClick={onClick}
      onContextMenu={onContextMenu}
    >
      <div style={{ position: "relative", height: list.getTotalSize() }}>
        {items.map(({ key, index, start, size }) => {
          const row = rows[index] as Row;
          const isStuck = index === stuck;
          const isPicked = (at: number) => picked.has(keyOf(rows[at]));
          return (
            <ListRow
              key={key}
              row={row}
              index={index}
              top={isStuck ? undefined : start}
              height={size}
              isCursor={index === cursorIndex}
              isSelected={isPicked(index)}
              isChanged={"skill" in row && isChanged(row.skill, changes)}
              isDamaged={"skill" in row && isDamaged(row.skill)}
              aside={"skill" in row ? asideOf(row.skill) : ""}
              joinsNext={isPicked(index) && isPicked(index + 1)}
              hasPassed={isStuck && (list.scrollOffset ?? 0) > start}
            />
          );
        })}
      </div>
    </div>
  );
}
