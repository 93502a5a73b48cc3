import { Plus } from "lucide-react";
import { useRead } from "../api/queries";
import { revealSkill } from "../app/navigation";
import { Button } from "../kit/Button";
import { Section } from "../kit/display";
import { t } from "../text/i18n";
import { addServer } from "./open";
import { ServerStatusRows } from "./ServerStatus";

/** Nothing, until there is a server. */
export function ServerSettings() {
  const servers = useRead("servers", {}).data?.servers;
  if (!servers?.length) return null;
  return (
    <Section
      title={t("MCP servers")}
      text={t("Each is a skill, and agents get its approved tools while it is enabled.")}
      actions={
        <Button icon={Plus} onClick={addServer}>
          {t("Add a server…")}
        </Button>
      }
    >
      <div className="card">
        {servers.map((server) => (
          <ServerStatusRows
            key={server.name}
            server={server}
            title={server.name}
            actions={
              <Button look="ghost" onClick={() => revealSkill(server.name)}>
                {t("Show")}
              </Button>
            }
          />
        ))}
      </div>
    </Section>
  );
}
