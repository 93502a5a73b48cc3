import { ChevronDown, Plug } from "lucide-react";
import { useState } from "react";
import type { Connections } from "../api/bindings";
import { CommandItems } from "../commands/CommandItems";
import type { Commands } from "../commands/command";
import { useOffer } from "../commands/offers";
import { askToConnect } from "../connections/open";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { ask } from "../kit/dialogs";
import { Section } from "../kit/display";
import { Field, Input } from "../kit/inputs";
import { Menu } from "../kit/Menu";
import { t } from "../text/i18n";
import { ConnectionRow } from "./ConnectionRow";

function NameDialog({ answer }: { answer: (name: string) => void }) {
  const [name, setName] = useState("");
  return (
    <Dialog
      title={t("Connect another service")}
      submit={{ label: t("Continue"), disabled: !/[\p{L}\p{N}]/u.test(name), run: () => answer(name) }}
    >
      <Field label={t("Name")} help={t("As skills give it in “connects”, such as linear.")}>
        <Input value={name} onChange={setName} />
      </Field>
    </Dialog>
  );
}

export async function connectAnother() {
  const name = await ask<string>((answer) => <NameDialog answer={answer} />);
  if (name) await askToConnect([name]);
}

export function ConnectionSettings({ known: { connections, providers, keyring } }: { known: Connections }) {
  const commands: Commands = [
    ...providers.map(({ id, title }) => ({ label: title, run: () => askToConnect([id]) })),
    "line",
    { label: t("Another service…"), run: connectAnother },
  ];
  useOffer({ heading: t("Connect an account"), commands, minor: true });
  const trigger = (
    <Button icon={Plug}>
      {t("Connect an account")}
      <ChevronDown />
    </Button>
  );
  return (
    <Section
      title={t("Connections")}
      text={
        keyring
          ? t("The accounts that skills need. Their secrets stay in the system keyring.")
          : t("The accounts that skills need. With no system keyring, secrets come from environment variables.")
      }
      actions={
        <Menu trigger={trigger}>
          <CommandItems of={commands} />
        </Menu>
      }
    >
      {connections.length > 0 && (
        <ul className="card">
          {connections.map((connection) => (
            <ConnectionRow key={connection.name} connection={connection} />
          ))}
        </ul>
      )}
      {connections.length > 0 && (
        <p className="small faint">
          {t("An agent gets a connection when “skillyard run” starts it in a project that declares it.")}
        </p>
      )}
    </Section>
  );
}
