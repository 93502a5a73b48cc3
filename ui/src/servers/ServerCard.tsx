import type { EntryState, ServerEntry, SkillDetail } from "../api/bindings";
import { useRead } from "../api/queries";
import { Button } from "../kit/Button";
import { Badge, Fact } from "../kit/display";
import { Path } from "../kit/Path";
import { t } from "../text/i18n";
import { LaunchFacts } from "./LaunchFacts";
import { editServer, reviewTools } from "./open";
import { ServerStatusRows } from "./ServerStatus";

const faults = (): Record<EntryState, string | null> => ({
  registered: null,
  missing: t("missing"),
  theirs: t("your own entry"),
  unreadable: t("cannot be edited"),
});

function Entries({ entries }: { entries: ServerEntry[] }) {
  const agents = useRead("agents", {}).data?.agents;
  return (
    <ul>
      {entries.map(({ agent, path, state }) => (
        <li key={path} className="row wrap server-entry">
          <span>{agents?.find(({ id }) => id === agent)?.name ?? agent}</span>
          <Path path={path} />
          {faults()[state] && <Badge tone="warn">{faults()[state]}</Badge>}
        </li>
      ))}
    </ul>
  );
}

/** On a skill's page, if the skill is a server. */
export function ServerCard({ detail, version }: { detail: SkillDetail; version: string | null }) {
  const isServer = detail.files.includes("mcp-server.json") && !detail.shadowed_by;
  const server = useRead("server", isServer ? { name: detail.name, version } : null).data;
  if (!server) return null;
  const actions = server.status !== "not_approved" && !version && (
    <>
      <Button look="ghost" onClick={() => editServer(server)}>
        {t("Change…")}
      </Button>
      <Button look="ghost" onClick={() => reviewTools(server.name)}>
        {t("Tools…")}
      </Button>
    </>
  );
  return (
    <section className="card server-card" aria-label={t("MCP server")}>
      <ServerStatusRows key={server.digest} server={server} title={t("MCP server")} actions={actions} />
      <dl className="facts">
        <LaunchFacts launch={server.launch} />
        <Fact label={t("Registered with")}>
          {server.entries.length > 0 ? <Entries entries={server.entries} /> : t("No agent")}
        </Fact>
      </dl>
    </section>
  );
}
