import { useVirtualizer } from "@tanstack/react-virtual";
import { Bot, Folder, Globe, Hand, type LucideIcon } from "lucide-react";
import { type KeyboardEvent, useMemo, useRef, useState } from "react";
import { act } from "../actions/act";
import type { Agent, Project, Skill } from "../api/bindings";
import { useRead } from "../api/queries";
import { revealSkill } from "../app/navigation";
import { t } from "../text/i18n";
import { summaryOfUse } from "../usage/SkillUse";
import { useUses } from "../usage/useUses";
import { agentsAtHand, isGiven, usable } from "./commands";
import "./organising.css";

const ROW_HEIGHT = 30;
const HEAD_HEIGHT = 48;

type Column = {
  id: string;
  label: string;
  icon: LucideIcon;
  /** Null where it does not apply. */
  isOn: (skill: Skill) => boolean | null;
  turn: (skill: Skill, on: boolean) => Promise<unknown>;
};

function columnsFor(agents: Agent[], projects: Project[]): Column[] {
  const flag = (id: "global" | "manual", label: string, icon: LucideIcon): Column => ({
    id,
    label,
    icon,
    isOn: (skill) => (skill.installed ? skill[id] : null),
    turn: (skill, on) => act(id === "global" ? "set_global" : "set_manual", { skills: [skill.id], on }),
  });
  const ofAgent = ({ id, name }: Agent): Column => ({
    id: `agent:${id}`,
    label: name,
    icon: Bot,
    isOn: (skill) => isGiven(skill, id, agents),
    turn: (skill, on) => act("give_to_agent", { skills: [skill.id], agent: id, on }),
  });
  const ofProject = ({ id, path, skills }: Project): Column => {
    const declared = new Set(skills.map(({ name }) => name));
    return {
      id: path,
      label: id,
      icon: Folder,
      isOn: ({ name }) => declared.has(name),
      turn: ({ name }, on) => act(on ? "project_add" : "project_remove", { project: path, skills: [name] }),
    };
  };
  return [
    ...agentsAtHand(agents).map(ofAgent),
    flag("global", t("Global"), Globe),
    flag("manual", t("Manual-only"), Hand),
    ...projects.filter(({ available }) => available).map(ofProject),
  ];
}

const within = (value: number, count: number) => Math.max(0, Math.min(value, count - 1));

/** The grid keeps the focus, and names the active cell, so that rows can come and go as it scrolls. */
export function SkillTable({ skills: all }: { skills: Skill[] }) {
  const skills = useMemo(() => usable(all), [all]);
  const columns = columnsFor(useRead("agents", {}).data?.agents ?? [], useRead("projects", {}).data?.projects ?? []);
  const uses = useUses();
  const [cursor, setCursor] = useState({ y: 0, x: 0 });
  const y = within(cursor.y, skills.length);
  const x = within(cursor.x, columns.length);
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: skills.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: HEAD_HEIGHT,
    scrollPaddingStart: HEAD_HEIGHT,
    overscan: 4,
  });

  function flip(row: number, place: number) {
    const [skill, column] = [skills[row], columns[place]];
    const isOn = skill && column?.isOn(skill);
    setCursor({ y: row, x: place });
    if (skill && typeof isOn === "boolean") void column?.turn(skill, !isOn);
  }

  function moveTo(row: number, place: number) {
    const next = { y: within(row, skills.length), x: within(place, columns.length) };
    setCursor(next);
    rows.scrollToIndex(next.y);
    document.getElementById(`table-head-${next.x}`)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function onKeyDown(event: KeyboardEvent) {
    const keys: Record<string, () => unknown> = {
      ArrowDown: () => moveTo(y + 1, x),
      ArrowUp: () => moveTo(y - 1, x),
      ArrowRight: () => moveTo(y, x + 1),
      ArrowLeft: () => moveTo(y, x - 1),
      PageDown: () => moveTo(y + 10, x),
      PageUp: () => moveTo(y - 10, x),
      Home: () => moveTo(0, x),
      End: () => moveTo(skills.length, x),
      " ": () => flip(y, x),
      Enter: () => skills[y] && revealSkill(skills[y].id),
    };
    const action = keys[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  const items = rows.getVirtualItems();
  return (
    <div
      ref={scroller}
      className="scroll grow skill-table"
      role="grid"
      tabIndex={0}
      aria-label={t("Skills by agents and projects")}
      aria-rowcount={skills.length + 1}
      aria-activedescendant={items.some(({ index }) => index === y) ? `table-cell-${y}-${x}` : undefined}
      data-landing
      onFocus={({ currentTarget }) => currentTarget.focus({ preventScroll: true })}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: rows.getTotalSize() }}>
        <div role="row" tabIndex={-1} className="table-head" style={{ height: HEAD_HEIGHT }}>
          <div role="columnheader" tabIndex={-1} className="table-name eyebrow">
            {t("Skill")}
          </div>
          {columns.map(({ id, label, icon: Icon }, place) => (
            <div key={id} id={`table-head-${place}`} role="columnheader" tabIndex={-1} title={label}>
              <Icon />
              <span className="clip">{label}</span>
            </div>
          ))}
        </div>
        {items.map(({ index, start }) => {
          const skill = skills[index] as Skill;
          return (
            <div
              key={skill.id}
              role="row"
              tabIndex={-1}
              aria-rowindex={index + 2}
              style={{ top: start, height: ROW_HEIGHT }}
            >
              <div role="rowheader" tabIndex={-1} className="table-name">
                <button type="button" tabIndex={-1} className="clip link" onClick={() => revealSkill(skill.id)}>
                  {skill.name}
                </button>
                <span className="count">{summaryOfUse(uses, skill)}</span>
              </div>
              {columns.map(({ id, label, isOn }, place) => (
                <div
                  key={id}
                  id={`table-cell-${index}-${place}`}
                  role="gridcell"
                  tabIndex={-1}
                  data-cursor={index === y && place === x}
                >
                  {isOn(skill) !== null && (
                    <input
                      type="checkbox"
                      className="checkbox"
                      tabIndex={-1}
                      aria-label={`${skill.name}: ${label}`}
                      checked={isOn(skill) === true}
                      onChange={() => flip(index, place)}
                    />
                  )}
                </div>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
