import { useState } from "react";
import { act } from "../actions/act";
import { useAdoption } from "../adopt/useAdoption";
import type { Agent } from "../api/bindings";
import { useRead } from "../api/queries";
import { Logo } from "../app/Logo";
import { Button } from "../kit/Button";
import { openDialog } from "../kit/dialogs";
import { Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { toggled } from "../kit/toggled";
import { RestoreDialog } from "../remotes/RestoreDialog";
import { AgentRow } from "../settings/AgentRow";
import { t } from "../text/i18n";
import { CoreSkills } from "./CoreSkills";
import { ExistingSkills } from "./ExistingSkills";
import "./welcome.css";

function Choices({ agents }: { agents: Agent[] }) {
  const adoption = useAdoption();
  const [chosen, setChosen] = useState(() => agents.filter((agent) => agent.chosen).map(({ id }) => id));
  const [adopts, setAdopts] = useState(false);
  const found = agents.some(({ detected }) => detected);

  async function begin() {
    if (!(await act("choose_agents", { agents: chosen }))) return false;
    if (adopts && adoption.chosen.length > 0) await adoption.adopt();
    return true;
  }

  return (
    <>
      <div className="stack scroll welcome-choices">
        <Section
          title={found ? t("Agents on this computer") : t("No agent was found")}
          text={found ? undefined : t("These folders are the usual ones. Settings has all the others.")}
        >
          <ul className="card">
            {agents
              .filter((agent) => agent.chosen || agent.detected)
              .map((agent) => (
                <AgentRow
                  key={agent.id}
                  agent={agent}
                  chosen={chosen}
                  onChange={(on) => setChosen(toggled(chosen, [agent.id], on))}
                />
              ))}
          </ul>
        </Section>
        <CoreSkills />
        <ExistingSkills adoption={adoption} adopts={adopts} onAdopts={setAdopts} />
      </div>
      <footer className="dialog-footer">
        <Button look="ghost" className="welcome-restore" onClick={() => openDialog(<RestoreDialog begin={begin} />)}>
          {t("Restore from a remote…")}
        </Button>
        <Button
          look="primary"
          className="welcome-begin"
          data-landing
          autoFocus
          busy={adoption.isBehind}
          onClick={begin}
        >
          {t("Get started")}
        </Button>
      </footer>
    </>
  );
}

export function Welcome() {
  return (
    <main className="welcome">
      <header>
        <Logo size={64} />
        <h1>{t("Welcome to Skillyard")}</h1>
        <p className="lead soft">{t("One library for the skills of all your coding agents.")}</p>
        <p className="faint">
          {t("Every change can be undone, and files that Skillyard did not create are never replaced.")}
        </p>
      </header>
      <div className="column welcome-card">
        <Loaded read={useRead("agents", {})}>{({ agents }) => <Choices agents={agents} />}</Loaded>
      </div>
    </main>
  );
}
