import { ChevronDown, Globe } from "lucide-react";
import { type CSSProperties, type KeyboardEvent, useState } from "react";
import type { Project, Stage } from "../api/bindings";
import { useList } from "../api/queries";
import { CommandItems } from "../commands/CommandItems";
import { CheckRow } from "../kit/inputs";
import { Menu } from "../kit/Menu";
import { formatList } from "../text/format";
import { plural, t } from "../text/i18n";
import { stageCommands } from "./commands";
import { useTicks } from "./useTicks";

/** Tab stops once among the cells; these keys move between them. */
function moveFocus(event: KeyboardEvent<HTMLTableSectionElement>) {
  const cell = (event.target as Element).closest("td");
  const row = cell?.closest("tr");
  if (!cell || !row) return;
  const [y, x] = [row.sectionRowIndex, cell.cellIndex];
  const places: Record<string, [number, number]> = {
    ArrowUp: [y - 1, x],
    ArrowDown: [y + 1, x],
    ArrowLeft: [y, x - 1],
    ArrowRight: [y, x + 1],
    Home: [y, 1],
    End: [y, row.cells.length - 1],
  };
  const next = places[event.key];
  if (!next) return;
  event.preventDefault();
  const target = event.currentTarget.rows[next[0]]?.cells[next[1]];
  target?.querySelector("input")?.focus({ preventScroll: true });
  target?.querySelector("label")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function Heading({ project, stage, number }: { project: Project; stage: Stage; number: number }) {
  const inUse = project.stage === stage.id;
  const trigger = (
    <button type="button" title={t("Stage {stage}", { stage: stage.id })}>
      <span className="row count">
        {inUse ? t("{number} · in use", { number }) : number}
        <ChevronDown />
      </span>
      <span className="stage-name">{stage.id}</span>
    </button>
  );
  return (
    <th scope="col" aria-current={inUse} data-in-use={inUse}>
      <Menu align="start" trigger={trigger}>
        <CommandItems of={stageCommands(project, stage)} />
      </Menu>
    </th>
  );
}

const NAMED = 6;

/** The global skills, which no stage can leave out. */
function Globals() {
  const skills = useList().data?.skills ?? [];
  const names = skills.filter(({ enabled, global }) => enabled && global).map(({ name }) => name);
  if (names.length === 0) return null;
  const rest = names.length - NAMED;
  const shown = rest > 0 ? [...names.slice(0, NAMED), plural(rest, "{count} more", "{count} more")] : names;
  return (
    <p className="row small faint stage-globals">
      <Globe />
      <span>{t("Global, so seen in every stage: {names}", { names: formatList(shown) })}</span>
    </p>
  );
}

export function StageGrid({ project }: { project: Project }) {
  const { skills, stages } = project;
  const { isBusy, isTicked, tick } = useTicks(project.path);
  const [cursor, setCursor] = useState({ y: 0, x: 0 });
  const stop = { y: Math.min(cursor.y, skills.length - 1), x: Math.min(cursor.x, stages.length - 1) };
  return (
    <div className="card">
      <div className="stage-grid" style={{ "--stages": stages.length } as CSSProperties}>
        <table aria-label={t("Skills by stage")} aria-busy={isBusy}>
          <thead>
            <tr>
              <th scope="col" className="eyebrow">
                {t("Skill")}
              </th>
              {stages.map((stage, index) => (
                <Heading key={stage.id} project={project} stage={stage} number={index + 1} />
              ))}
            </tr>
          </thead>
          <tbody onKeyDown={moveFocus}>
            {skills.map(({ name, global }, y) => (
              <tr key={name} data-global={global}>
                <th scope="row" title={global ? t("{name} is global, so it is seen in every stage", { name }) : name}>
                  <span className="row">
                    <span className="clip">{name}</span>
                    {global && <Globe role="img" aria-label={t("Global")} />}
                  </span>
                </th>
                {stages.map((stage, x) => (
                  <td key={stage.id} data-in-use={stage.id === project.stage} onFocus={() => setCursor({ y, x })}>
                    <CheckRow
                      className="stage-cell"
                      label={t("{name} in {stage}", { name, stage: stage.id })}
                      tabIndex={y === stop.y && x === stop.x ? 0 : -1}
                      checked={isTicked(stage, name)}
                      onChange={(on) => tick(stage, name, on)}
                    >
                      {global && !isTicked(stage, name) && <Globe />}
                    </CheckRow>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {skills.length === 0 && <p className="card-row faint">{t("Add skills to the project, then tick them here.")}</p>}
      <Globals />
    </div>
  );
}
