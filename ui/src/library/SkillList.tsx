import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useCallback, useEffect, useEffectEvent, useMemo, useRef } from "react";
import type { Skill } from "../api/bindings";
import type { Point } from "../kit/Menu";
import { t } from "../text/i18n";
import { ids } from "./actions";
import type { Row } from "./filter";
import { GroupHeader } from "./GroupHeader";
import { SkillRow } from "./SkillRow";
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
  onChoose: (id: string, gesture: Gesture) => void;
  onMenu: (at: Point) => void;
};

export const focusList = () => document.getElementById("skill-list")?.focus();

const keyOf = (row: Row | undefined) => (!row ? "" : "skill" in row ? row.skill.id : `group:${row.group.id}`);

export function SkillList({ rows, cursor, scope, selected, keys, onChoose, onMenu }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const headers = useMemo(() => rows.flatMap((row, index) => ("group" in row ? [index] : [])), [rows]);
  const headerAbove = (index: number) => headers.findLast((header) => header <= index);

  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keyOf(rows[index]), [rows]),
    estimateSize: (index) => (rows[index] && "group" in rows[index] ? GROUP_HEIGHT : SKILL_HEIGHT),
    overscan: 8,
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

  const picked = useMemo(() => new Set(ids(selected)), [selected]);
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
      aria-activedescendant={cursorIndex >= 0 ? `skill-row-${cursorIndex}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ position: "relative", height: list.getTotalSize() }}>
        {items.map(({ key, index, start, size }) => {
          const row = rows[index] as Row;
          const style = {
            height: size,
            ...(index === stuck ? ({ position: "sticky", top: 0, zIndex: 1 } as const) : { top: start }),
          };
          const isSkill = "skill" in row;
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the grid takes the keys for its rows.
            // biome-ignore lint/a11y/useFocusableInteractive: the grid keeps the focus, and names the active row.
            <div
              key={key}
              id={`skill-row-${index}`}
              className={isSkill ? "skill-row" : "group-row"}
              role="row"
              aria-rowindex={index + 1}
              aria-selected={isSkill ? picked.has(row.skill.id) : undefined}
              data-stuck={index === stuck && (list.scrollOffset ?? 0) > start}
              data-cursor={index === cursorIndex}
              data-skill={isSkill ? row.skill.name : undefined}
              style={style}
              onContextMenu={(event) => {
                if (!isSkill) return;
                event.preventDefault();
                if (!picked.has(row.skill.id)) onChoose(row.skill.id, "only");
                onMenu({ x: event.clientX, y: event.clientY });
              }}
              onClick={({ shiftKey, ctrlKey, metaKey }) => {
                if (isSkill) onChoose(row.skill.id, shiftKey ? "range" : ctrlKey || metaKey ? "toggle" : "only");
              }}
            >
              {/* biome-ignore lint/a11y/useFocusableInteractive: as for the row. */}
              <div role="gridcell" className="row">
                {isSkill ? <SkillRow skill={row.skill} /> : <GroupHeader {...row} />}
              </div>
            </div>
          );
        })}
      </div>
    </div>
  );
}
