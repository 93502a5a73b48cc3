import {
  BrushCleaning,
  CircleArrowUp,
  Cloud,
  Eye,
  FileInput,
  FolderInput,
  FolderPen,
  FolderPlus,
  Globe,
  Import,
  Languages,
  MessageSquareText,
  PackagePlus,
  Plug,
  Plus,
  RefreshCw,
  ScanSearch,
  Share2,
  Stethoscope,
  SunMoon,
  Undo2,
  Users,
} from "lucide-react";
import { undo } from "../actions/act";
import { openAdopt } from "../adopt/AdoptDialog";
import type { Remote } from "../api/bindings";
import type { Command } from "../commands/command";
import { libraryFolderCommand, logCommand } from "../desktop/commands";
import { openDoctor } from "../doctor/DoctorDialog";
import { pickOwnFolder } from "../editor/ownFolder";
import { takeHandoff } from "../handoff/ApplyDialog";
import { type Theme, usePreferences } from "../kit/preferences";
import { startNewSkill } from "../library/NewSkillDialog";
import { addProject } from "../projects/addProject";
import { addRemote } from "../remotes/AddRemoteDialog";
import { syncNow } from "../remotes/syncing";
import { addServer } from "../servers/open";
import { openCleanUp } from "../settings/CleanUp";
import { exportSite } from "../site/SiteDialog";
import { addSource, importPicked } from "../sources/open";
import { chooseToShare } from "../teams/ShareDialog";
import { shortcut } from "../text/format";
import { t } from "../text/i18n";
import { LANGUAGE_NAMES, type Language } from "../text/languages";
import { checkUpdates } from "../updates/CheckDialog";
import { goTo, openPrompt, useNavigation } from "./navigation";
import { views } from "./views";

/** The ways to get a skill into the Library. */
export const addCommands = (): Command[] => [
  { label: t("New skill…"), icon: Plus, note: shortcut("N"), run: startNewSkill },
  { label: t("Write in a folder of mine…"), icon: FolderPen, run: () => pickOwnFolder() },
  { label: t("Add source…"), icon: PackagePlus, run: () => addSource() },
  { label: t("Import a folder…"), icon: FolderInput, run: () => importPicked("folder") },
  { label: t("Import a file or archive…"), icon: Import, run: () => importPicked("file") },
  { label: t("Add an MCP server…"), icon: Plug, run: addServer },
  { label: t("Adopt existing skills…"), icon: FolderPlus, run: openAdopt },
];

const setTheme = (theme: Theme) => () => usePreferences.setState({ theme });

const remoteCommands = (remotes: Remote[]): Command[] => [
  ...(remotes.length > 0 ? [{ label: t("Sync now"), icon: RefreshCw, run: () => syncNow() }] : []),
  ...remotes
    .filter(({ team }) => team)
    .map(({ name }) => ({
      label: t("Share a skill with {name}…", { name }),
      icon: Share2,
      run: () => chooseToShare(name),
    })),
  { label: t("Add a remote to sync with…"), icon: Cloud, run: () => addRemote() },
  { label: t("Join a team…"), icon: Users, run: () => addRemote({ team: true }) },
  { label: t("Export as a static site…"), icon: Globe, run: () => exportSite() },
  { label: t("Import a hand-off file…"), icon: FileInput, run: () => takeHandoff() },
];

/** Those that need nothing on screen. The others come from `useOffer`. */
export const allCommands = (remotes: Remote[]): Command[] => [
  ...addCommands(),
  { label: t("Add a project…"), icon: FolderPlus, run: addProject },
  { label: t("Check for updates"), icon: CircleArrowUp, run: () => checkUpdates() },
  { label: t("Check for problems"), icon: Stethoscope, run: openDoctor },
  { label: t("Match a request"), icon: ScanSearch, run: () => openPrompt("match") },
  { label: t("Compose a prompt"), icon: MessageSquareText, run: () => openPrompt("compose") },
  { label: t("What the agent sees"), icon: Eye, run: () => openPrompt("listing") },
  ...remoteCommands(remotes),
  { label: t("Clean up the Library…"), icon: BrushCleaning, run: openCleanUp },
  libraryFolderCommand(),
  logCommand(),
  {
    label: t("Undo the last operation"),
    icon: Undo2,
    note: useNavigation.getState().editing ? undefined : shortcut("Z"),
    run: () => undo(),
  },
  ...views().map(({ id, label, icon }) => ({ label: t("Go to {view}", { view: label }), icon, run: () => goTo(id) })),
  { label: t("Appearance: light"), icon: SunMoon, run: setTheme("light") },
  { label: t("Appearance: dark"), icon: SunMoon, run: setTheme("dark") },
  { label: t("Appearance: follow the system"), icon: SunMoon, run: setTheme("system") },
  ...Object.entries(LANGUAGE_NAMES).map(([language, name]) => ({
    label: t("Language: {name}", { name }),
    icon: Languages,
    run: () => usePreferences.setState({ language: language as Language }),
  })),
];
