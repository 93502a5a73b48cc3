import { useState } from "react";
import { act } from "../actions/act";
import type { Agent, Unmanaged } from "../api/bindings";
import { useRead } from "../api/queries";
import { Logo } from "../app/Logo";
import { Button } from "../kit/Button";
import { openDialog } from "../kit/dialogs";
import { Chips, Section } from "../kit/display";
import { CheckRow } from "../kit/inputs";
import { Loaded } from "../kit/Loaded";
import { toggled } from "../kit/toggled";
import { RestoreDialog } from "../remotes/RestoreDialog";
import { AgentRow } from "../settings/AgentRow";
import { reportLeftAlone } from "../sources/AdoptDialog";
import { formatNumber, plural, t } from "../text/i18n";
import "./welcome.css";

const NAMES_SHOWN = 12;

function Existing({ skills, adopt, onAdopt }: { skills: Unmanaged[]; adopt: boolean; onAdopt: (on: boolean) => void }) {
  const names = skills.slice(0, NAMES_SHOWN).map(({ name }) => name);
  if (skills.length > NAMES_SHOWN)
    names.push(t("and {count} more", { count: formatNumber(skills.length - NAMES_SHOWN) }));
  return (
    <Section title={plural(skills.length, "{count} skill is already there", "{count} skills are already there")}>
      <div className="card">
        <div className="card-row">
          <Chips items={names} />
        </div>
        <CheckRow className="card-row" label={t("Adopt them now")} checked={adopt} onChange={onAdopt}>
          <span className="column">
            <span className="medium">{t("Adopt them now")}</span>
            <span className="small faint">
              {t("They get versions, and their folders become links. You can undo this, or do it later.")}
            </span>
          </span>
        </CheckRow>
      </div>
    </Section>
  );
}

function Choices({ agents }: { agents: Agent[] }) {
  const existing = useRead("unmanaged", {}).data?.skills ?? [];
  const [chosen, setChosen] = useState(() => agents.filter((agent) => agent.chosen).map(({ id }) => id));
  const [adopt, setAdopt] = useState(false);
  const found = agents.some(({ detected }) => detected);

  async function begin() {
    if (!(await act("choose_agents", { agents: chosen }))) return false;
    const adopted = adopt && (await act("adopt", { all: true }));
    if (adopted) reportLeftAlone(adopted);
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
        {existing.length > 0 && <Existing skills={existing} adopt={adopt} onAdopt={setAdopt} />}
      </div>
      <footer className="dialog-footer">
        <Button look="ghost" className="welcome-restore" onClick={() => openDialog(<RestoreDialog begin={begin} />)}>
          {t("Restore from a remote…")}
        </Button>
        <Button look="primary" className="welcome-begin" data-landing autoFocus onClick={begin}>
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
