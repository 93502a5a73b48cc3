import type { ConnectionState } from "../api/bindings";
import { useRead } from "../api/queries";
import { Badge, Chips } from "../kit/display";
import { t } from "../text/i18n";
import { askToConnect } from "./open";

export function StateBadge({ state }: { state: ConnectionState }) {
  if (state === "connected") return <Badge tone="good">{t("connected")}</Badge>;
  return <Badge tone="warn">{state === "missing" ? t("not connected") : t("no longer works")}</Badge>;
}

/** The connections that a skill or a project names, each with its state. */
export function ConnectionStates({ names }: { names: string[] }) {
  const connections = useRead("connections", { names }).data?.connections;
  if (!connections) return <Chips items={names} />;
  return (
    <ul className="stack tight connection-states">
      {connections.map(({ name, title, state }) => (
        <li key={name} className="row">
          <span className="clip">{title}</span>
          <StateBadge state={state} />
          {state !== "connected" && (
            <button
              type="button"
              className="link accent"
              aria-label={t("Connect {name}", { name: title })}
              onClick={() => askToConnect([name])}
            >
              {t("Connect…")}
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
