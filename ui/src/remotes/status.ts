import {
  CirclePause,
  Cloud,
  CloudAlert,
  CloudCheck,
  CloudOff,
  CloudUpload,
  type LucideIcon,
  RefreshCw,
  TriangleAlert,
} from "lucide-react";
import type { Remote } from "../api/bindings";
import type { Tone } from "../kit/display";
import { formatRecent } from "../text/format";
import { t } from "../text/i18n";

/** The most pressing first. */
const STATES = ["syncing", "failed", "offline", "paused", "warned", "unsynced", "unsent", "synced"] as const;
type State = (typeof STATES)[number];

export type Status = { state: State; label: string; icon: LucideIcon; tone?: Tone };

function stateOf({ problem, paused, warnings, synced_at, unsent }: Remote): State {
  if (problem) return problem.code === "offline" ? "offline" : "failed";
  if (paused) return "paused";
  if (warnings.some(({ severity }) => severity !== "note")) return "warned";
  if (synced_at === null) return "unsynced";
  return unsent ? "unsent" : "synced";
}

export function statusOf(remote: Remote, syncing = false): Status {
  const state = syncing ? "syncing" : stateOf(remote);
  const looks: Record<State, Omit<Status, "state">> = {
    syncing: { label: t("Syncing…"), icon: RefreshCw },
    failed: { label: t("Sync failed"), icon: CloudAlert, tone: "bad" },
    offline: { label: t("Offline"), icon: CloudOff },
    paused: { label: t("Sync paused"), icon: CirclePause, tone: "warn" },
    warned: { label: t("Synced with warnings"), icon: TriangleAlert, tone: "warn" },
    unsynced: { label: t("Not synced yet"), icon: Cloud },
    unsent: { label: t("Changes to send"), icon: CloudUpload },
    synced: { label: t("Synced {when}", { when: formatRecent(remote.synced_at ?? 0) }), icon: CloudCheck },
  };
  return { state, ...looks[state] };
}

/** The remote whose status stands for all: the one that most needs a look, or else the one synced longest ago. */
export function mostPressing(remotes: Remote[]): Remote | undefined {
  const rank = (remote: Remote) => STATES.indexOf(stateOf(remote));
  return [...remotes].sort((a, b) => rank(a) - rank(b) || (a.synced_at ?? 0) - (b.synced_at ?? 0))[0];
}
