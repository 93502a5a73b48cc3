import { AppWindow, Bot, Globe, History, Redo2, Sparkle, Terminal, Undo2 } from "lucide-react";
import { Fragment, useState } from "react";
import { undo } from "../actions/act";
import type { Actor, LoggedOperation } from "../api/bindings";
import { useRead } from "../api/queries";
import { Button } from "../kit/Button";
import { Badge, Empty, Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { formatDay, formatTime } from "../text/format";
import { summaryOf, t } from "../text/i18n";
import { RunEntry } from "./RunEntry";
import { TeamChanges } from "./TeamChanges";
import "./activity.css";

const PAGE = 100;

const actorOf = (actor: Actor) =>
  ({
    window: { Icon: AppWindow, label: t("In this window") },
    command_line: { Icon: Terminal, label: t("From the command line") },
    skillyard: { Icon: Sparkle, label: t("By Skillyard itself") },
    agent: { Icon: Bot, label: t("By an agent") },
    http: { Icon: Globe, label: t("Through the HTTP API") },
  })[actor];

function Entry({ operation }: { operation: LoggedOperation }) {
  const { Icon, label } = actorOf(operation.actor);
  const redoes = operation.direction === "undid";
  return (
    <li className="card-row operation">
      <span className="mark faint" role="img" aria-label={label} title={label}>
        <Icon />
      </span>
      <span className={operation.undone ? "grow selectable faint" : "grow selectable"}>{summaryOf(operation)}</span>
      {operation.undone && <Badge>{t("undone")}</Badge>}
      {operation.undoable && !operation.undone && (
        <Button compact look="ghost" icon={redoes ? Redo2 : Undo2} onClick={() => undo(operation.id)}>
          {redoes ? t("Redo") : t("Undo")}
        </Button>
      )}
      <time className="count">{formatTime(operation.time)}</time>
    </li>
  );
}

function Days({ operations }: { operations: LoggedOperation[] }) {
  const days = new Map<string, LoggedOperation[]>();
  for (const operation of operations) {
    const day = formatDay(operation.time);
    days.set(day, [...(days.get(day) ?? []), operation]);
  }
  return [...days].map(([day, entries]) => (
    <Section key={day} title={day}>
      <ol className="card">
        {entries.map((operation) =>
          operation.run ? (
            <RunEntry key={operation.id} operation={operation} run={operation.run} />
          ) : (
            <Fragment key={operation.id}>
              <Entry operation={operation} />
              <TeamChanges changes={operation.from_team} />
            </Fragment>
          ),
        )}
      </ol>
    </Section>
  ));
}

export function ActivityView() {
  const [limit, setLimit] = useState(PAGE);
  const read = useRead("log", { limit }, { keep: true });
  return (
    <section className="column grow" aria-label={t("Activity")}>
      <header className="bar">
        <h1>{t("Activity")}</h1>
      </header>
      <Loaded read={read}>
        {({ operations, more }) =>
          operations.length === 0 ? (
            <Empty
              icon={History}
              title={t("Nothing has happened yet")}
              text={t("Install or edit a skill. Every change is listed here, and can be undone.")}
            />
          ) : (
            <div className="scroll grow">
              <div className="page stack loose">
                <Days operations={operations} />
                {more && <Button onClick={() => setLimit(limit + PAGE)}>{t("Show earlier")}</Button>}
              </div>
            </div>
          )
        }
      </Loaded>
    </section>
  );
}
