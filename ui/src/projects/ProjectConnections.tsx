import { Plus, X } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { Project } from "../api/bindings";
import { useRead } from "../api/queries";
import { ConnectionStates } from "../connections/ConnectionStates";
import { Button, IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Section } from "../kit/display";
import { Field, Input } from "../kit/inputs";
import { t } from "../text/i18n";
import { Offers } from "./Offers";

function ConnectionDialog({ project: { id, path, connects } }: { project: Project }) {
  const [name, setName] = useState("");
  const { refusal, onRefusal } = useRefusal();
  const { connections = [], providers = [] } = useRead("connections", {}).data ?? {};
  const known = new Set([...connections.map(({ name }) => name), ...providers.map(({ id }) => id)]);
  const run = () => act("project_connects", { project: path, connections: [name], on: true }, { onRefusal });
  return (
    <Dialog
      title={t("Add a connection to {id}", { id })}
      text={t("Only its name goes into skillyard.json. Each teammate connects their own account.")}
      submit={{ label: t("Add connection"), disabled: !name.trim(), run }}
    >
      <div className="stack tight">
        <Field label={t("Name")}>
          <Input value={name} onChange={setName} />
        </Field>
        <Offers label={t("Known")} texts={[...known].filter((one) => !connects.includes(one))} onTake={setName} />
      </div>
      {refusal}
    </Dialog>
  );
}

export const addConnection = (project: Project) => openDialog(<ConnectionDialog project={project} />);

export function ProjectConnections({ project }: { project: Project }) {
  return (
    <Section
      title={t("Connections")}
      text={t("An agent that Skillyard starts here can use these accounts, and no others.")}
      actions={
        <Button icon={Plus} onClick={() => addConnection(project)}>
          {t("Add connection")}
        </Button>
      }
    >
      <ul className="card">
        {project.connects.map((name) => (
          <li key={name} className="card-row">
            <div className="grow">
              <ConnectionStates names={[name]} />
            </div>
            <IconButton
              compact
              icon={X}
              label={t("Remove {name} from the project", { name })}
              onClick={() => act("project_connects", { project: project.path, connections: [name], on: false })}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}
