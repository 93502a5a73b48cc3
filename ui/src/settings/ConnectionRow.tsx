import { Ellipsis, KeyRound, RotateCw, Unplug } from "lucide-react";
import { act, complain } from "../actions/act";
import type { Connection } from "../api/bindings";
import { call } from "../api/call";
import { openProject, revealSkill } from "../app/navigation";
import { CommandItems } from "../commands/CommandItems";
import type { Commands } from "../commands/command";
import { useOffer } from "../commands/offers";
import { StateBadge } from "../connections/ConnectionStates";
import { askToConnect } from "../connections/open";
import { folderName, neededBy, whereabouts } from "../connections/words";
import { Button, IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { TwoLines } from "../kit/display";
import { Menu } from "../kit/Menu";
import { toast } from "../kit/toasts";
import { t } from "../text/i18n";

function RevokeDialog({ connection }: { connection: Connection }) {
  const { name, title, method, variable, revokes_at_provider } = connection;
  let effect = t("Its secret is deleted from the keyring. The token itself stays valid until you end it at {name}.", {
    name: title,
  });
  if (revokes_at_provider) effect = t("Its token is ended at {name}, and deleted from the keyring.", { name: title });
  if (method === "environment") effect = t("Skillyard forgets its settings. {variable} stays as it is.", { variable });
  async function run() {
    // A refusal comes as a toast, whose fix would leave this dialog with nothing to do.
    await act("revoke_connection", { name });
  }
  return (
    <Dialog
      title={t("Revoke {name}?", { name: title })}
      text={t("This cannot be undone.")}
      submit={{ label: t("Revoke"), run }}
    >
      <p>{effect}</p>
      {neededBy(connection) && <p className="soft">{neededBy(connection)}</p>}
    </Dialog>
  );
}

async function test({ name, title }: Connection) {
  const { verified, account } = await call("test_connection", { name });
  const values = { name: title, account: account ?? "" };
  if (!verified)
    return toast({ tone: "warn", text: t("{name} has its secret, but no address to test it at.", values) });
  toast({ tone: "good", text: account ? t("{name} works, as {account}", values) : t("{name} works", values) });
}

function Users({
  label,
  items,
  show,
  open,
}: {
  label: string;
  items: string[];
  show?: (item: string) => string;
  open: (item: string) => void;
}) {
  if (items.length === 0) return null;
  return (
    <>
      <span className="faint">{label}</span>
      {items.map((item) => (
        <button type="button" key={item} className="link accent" title={item} onClick={() => open(item)}>
          {show?.(item) ?? item}
        </button>
      ))}
    </>
  );
}

export function ConnectionRow({ connection }: { connection: Connection }) {
  const { name, title, state, method, account, skills, projects } = connection;
  const connect = () => void askToConnect([name]);
  const testing = { icon: RotateCw, run: () => test(connection).catch(complain) };
  const commands: Commands = [
    state === "expired" && { label: t("Test again"), ...testing },
    { label: method ? t("Connect again…") : t("Connect…"), icon: KeyRound, run: connect },
    {
      label: t("Revoke…"),
      icon: Unplug,
      danger: true,
      disabled: !method,
      run: () => openDialog(<RevokeDialog connection={connection} />),
    },
  ];
  useOffer({
    heading: title,
    commands: [state === "connected" && { label: t("Test"), ...testing }, ...commands],
    minor: true,
  });
  return (
    <li className="card-row" data-connection={name}>
      <div className="grow">
        <TwoLines
          title={title}
          marks={<StateBadge state={state} />}
          text={[account, whereabouts(connection)].filter(Boolean).join(" · ")}
        />
        <div className="row small connection-users">
          <Users label={t("Skills")} items={skills} open={revealSkill} />
          <Users label={t("Projects")} items={projects} show={folderName} open={openProject} />
        </div>
      </div>
      {state === "connected" ? (
        <Button aria-label={t("Test {name}", { name: title })} onClick={testing.run}>
          {t("Test")}
        </Button>
      ) : (
        <Button aria-label={t("Connect {name}", { name: title })} onClick={connect}>
          {t("Connect…")}
        </Button>
      )}
      <Menu trigger={<IconButton icon={Ellipsis} label={t("More for {name}", { name: title })} />}>
        <CommandItems of={commands} />
      </Menu>
    </li>
  );
}
