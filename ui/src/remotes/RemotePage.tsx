import { Copy, Ellipsis, RefreshCw, Trash2 } from "lucide-react";
import { act } from "../actions/act";
import { copy } from "../actions/copy";
import { ProblemList } from "../actions/ProblemList";
import type { Remote } from "../api/bindings";
import { useRead } from "../api/queries";
import { CommandItems } from "../commands/CommandItems";
import type { Commands } from "../commands/command";
import { useOffer } from "../commands/offers";
import { Button, IconButton } from "../kit/Button";
import { Section } from "../kit/display";
import { Menu } from "../kit/Menu";
import { Path } from "../kit/Path";
import { SwitchRow } from "../kit/Switch";
import { TaskProgress } from "../kit/TaskProgress";
import { isHeldBack } from "../secrets/HeldBackDialog";
import { TeamSections } from "../teams/TeamSections";
import { formatMoment } from "../text/format";
import { t } from "../text/i18n";
import { addRemote } from "./AddRemoteDialog";
import { StatusIcon } from "./SyncStatus";
import { type Status, statusOf } from "./status";
import { covers, syncNow, useSyncing } from "./syncing";
import { useTeam } from "./useRemotes";

function explanation({ synced_at, background }: Remote, { state }: Status) {
  const last = synced_at === null ? "" : t("Last synced {when}.", { when: formatMoment(synced_at) });
  const more: Partial<Record<Status["state"], string>> = {
    paused: t("You undid a sync. The next one brings the same changes again, so it waits until you sync by hand."),
    offline: background ? t("Skillyard keeps trying, and catches up by itself.") : t("Your changes wait here."),
    unsent: background ? t("They go in a moment.") : t("They go when you sync."),
    unsynced: t("Nothing has been sent or received."),
  };
  return state === "synced" ? t("Nothing waits to be sent.") : [more[state], last].filter(Boolean).join(" ");
}

function StatusRow({ remote }: { remote: Remote }) {
  const syncing = useSyncing();
  const status = statusOf(remote);
  if (syncing && covers(syncing, remote.name)) {
    return (
      <div className="remote-progress">
        <TaskProgress task={{ ...syncing, running: true }} />
      </div>
    );
  }
  return (
    <div className="card-row remote-status" role="status">
      <span className="column grow">
        <span className="medium">{status.label}</span>
        <span className="small faint">{explanation(remote, status)}</span>
      </span>
      <StatusIcon status={status} />
    </div>
  );
}

function Problems({ remote }: { remote: Remote }) {
  const { problem, warnings, synced_at, team, name } = remote;
  const ofTeam = useTeam(team ? name : null)?.problems;
  // A remote keeps the warnings of its last sync alone, and an offer to merge outlasts that.
  const forks = useRead("doctor", team ? null : {}).data?.problems.filter(({ code }) => code === "forked");
  const standing = (team ? ofTeam : forks) ?? [];
  const change = (
    <Button compact onClick={() => addRemote({ replacing: remote })}>
      {t("Change the address…")}
    </Button>
  );
  // Being offline is no fault once the address is known to work.
  const isRoutine = problem?.code === "offline" && synced_at !== null;
  const failure = problem ? [isRoutine ? { ...problem, severity: "note" as const } : problem] : [];
  const all = [...failure, ...warnings, ...standing];
  return (
    <>
      {/* These are as of the last sync, so only another takes them away. */}
      <ProblemList problems={all.filter(isHeldBack)} onFixed={() => syncNow(name)} />
      <ProblemList
        problems={all.filter((one) => !isHeldBack(one))}
        action={(shown) => shown === problem && synced_at === null && change}
      />
    </>
  );
}

export function RemotePage({ remote }: { remote: Remote }) {
  const { name, url, team, background } = remote;
  const isSyncing = useSyncing((syncing) => covers(syncing, name));
  const commands: Commands = [
    { label: t("Copy the address"), icon: Copy, run: () => copy(url) },
    "line",
    {
      label: team ? t("Remove remote and its skills") : t("Remove remote"),
      icon: Trash2,
      danger: true,
      run: () => act("remote_remove", { name }),
    },
  ];
  const setBackground = (on: boolean) => act("remote_set", { name, background: on });
  useOffer({
    heading: t("Remote {name}", { name }),
    commands: [
      {
        label: t("Sync in the background"),
        icon: RefreshCw,
        checked: background,
        run: () => setBackground(!background),
      },
      ...commands,
    ],
  });
  return (
    <section className="column grow remote" aria-label={t("Remote {name}", { name })}>
      <header className="bar">
        <h1 className="clip">{name}</h1>
        <div className="grow">
          <Path path={url} />
        </div>
        <Button icon={RefreshCw} busy={isSyncing} onClick={() => void syncNow(name)}>
          {t("Sync now")}
        </Button>
        <Menu trigger={<IconButton icon={Ellipsis} label={t("More actions")} />}>
          <CommandItems of={commands} />
        </Menu>
      </header>
      <div className="scroll grow">
        <div className="page stack loose">
          <Section
            title={team ? t("A team's remote") : t("Your machines")}
            text={
              team
                ? t("It gets only the skills that you share.")
                : t("It gets everything: all your skills, private ones too.")
            }
          >
            <div className="card">
              <StatusRow remote={remote} />
              <SwitchRow
                label={t("Sync in the background")}
                text={t("While this window is open: after each change, and every few minutes.")}
                on={background}
                onChange={setBackground}
              />
            </div>
            <Problems remote={remote} />
          </Section>
          {team ? <TeamSections name={name} /> : <WhatTravels />}
        </div>
      </div>
    </section>
  );
}

function WhatTravels() {
  return (
    <Section title={t("What is synced")}>
      <dl className="facts">
        <dt>{t("To every machine")}</dt>
        <dd>
          {t("Published versions and their notes, what is installed and enabled, global pins, categories, teams.")}
        </dd>
        <dt>{t("Stays on this computer")}</dt>
        <dd>{t("Drafts, projects, the choice of agents, approvals, connections and their secrets.")}</dd>
        <dt>{t("A new machine")}</dt>
        <dd>{t("Choose “Restore from a remote” on its welcome screen, and give this address.")}</dd>
      </dl>
    </Section>
  );
}
