import { Copy } from "lucide-react";
import { act } from "../actions/act";
import { copy } from "../actions/copy";
import type { AgentAccess, AgentRegistration, Permission } from "../api/bindings";
import { Button, IconButton } from "../kit/Button";
import { Badge, Disclosure, Section, TwoLines } from "../kit/display";
import { useShortPath } from "../kit/Path";
import { Switch } from "../kit/Switch";
import { t } from "../text/i18n";

export const permissions = (): { id: Permission; title: string; text: string }[] => [
  { id: "install", title: t("Agents may install"), text: t("Install and uninstall skills that are in the Library.") },
  { id: "edit", title: t("Agents may edit"), text: t("Start skills and change drafts. Published versions stay.") },
  { id: "publish", title: t("Agents may publish"), text: t("Make a draft the next version, which agents then get.") },
];

function Command({ title, command }: { title: string; command: string }) {
  return (
    <li className="card-row">
      <span className="column grow">
        <span className="medium">{title}</span>
        <code className="clip faint selectable" title={command}>
          {command}
        </code>
      </span>
      <IconButton icon={Copy} label={t("Copy: {title}", { title })} onClick={() => copy(command)} />
    </li>
  );
}

function RegistrationRow({ registration: { agent, name, entry } }: { registration: AgentRegistration }) {
  const short = useShortPath();
  const place = entry && short(entry.path);
  const trouble =
    entry &&
    {
      registered: null,
      missing: t("entry missing"),
      theirs: t("name taken"),
      unreadable: t("file unreadable"),
    }[entry.state];
  return (
    <li className="card-row">
      <TwoLines
        title={name}
        marks={trouble && <Badge tone="warn">{trouble}</Badge>}
        text={place ? (trouble ? place : t("Registered in {path}", { path: place })) : t("Not registered")}
      />
      {entry?.state === "missing" && <Button onClick={() => act("repair", {})}>{t("Repair")}</Button>}
      <Switch
        label={t("Register with {name}", { name })}
        on={entry !== null}
        onChange={(on) => act("register", { agents: [agent], on })}
      />
    </li>
  );
}

export function AccessSettings({ access: { allowed, registrations, command } }: { access: AgentAccess }) {
  const near = registrations.filter(({ found, entry }) => found || entry);
  const curl = 'curl -H "Authorization: Bearer TOKEN" http://127.0.0.1:7593/api/skills';
  return (
    <Section
      title={t("Access for agents")}
      text={t("Let an agent search and read your Library over MCP, so that you can ask it which skills you have.")}
    >
      {near.length > 0 && (
        <ul className="card">
          {near.map((registration) => (
            <RegistrationRow key={registration.agent} registration={registration} />
          ))}
        </ul>
      )}
      <p className="faint">
        {t("An agent changes only what you allow, and never approves rights. Each change shows in Activity.")}
      </p>
      <ul className="card">
        {permissions().map(({ id, title, text }) => (
          <li key={id} className="card-row">
            <TwoLines title={title} text={text} />
            <Switch
              label={title}
              on={allowed.includes(id)}
              onChange={(on) => act("set_permissions", { permissions: [id], on })}
            />
          </li>
        ))}
      </ul>
      <Disclosure summary={t("Other agents, and the HTTP API")}>
        <div className="stack tight">
          <ul className="card">
            <Command title={t("Add this as an MCP server to any other agent")} command={command} />
            <Command title={t("Start the HTTP API, which prints its token")} command="skillyard serve" />
            <Command title={t("Call it from this computer")} command={curl} />
          </ul>
          <p className="small faint">
            {t("The HTTP API runs only while that command does. It describes itself at /openapi.json.")}
          </p>
        </div>
      </Disclosure>
    </Section>
  );
}
