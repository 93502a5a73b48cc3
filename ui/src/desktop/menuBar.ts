import { listen } from "@tauri-apps/api/event";
import { getCurrentWindow } from "@tauri-apps/api/window";
import { undo } from "../actions/act";
import { type MenuItem, type SystemItem, setMenu } from "../api/shell";
import { addCommands } from "../app/commands";
import { openPalette } from "../app/keys";
import { goTo } from "../app/navigation";
import { views } from "../app/views";
import { openDoctor } from "../doctor/DoctorDialog";
import { isDialogOpen } from "../kit/dialogs";
import { addProject } from "../projects/addProject";
import { openCleanUp } from "../settings/CleanUp";
import { t } from "../text/i18n";
import { checkUpdates } from "../updates/CheckDialog";
import { libraryFolderCommand, logCommand } from "./commands";

type Action = { label: string; run: () => unknown; key?: string };
type Entry = Action | Exclude<MenuItem, { kind: "command" }>;

const IS_MAC = navigator.userAgent.includes("Mac");
const LINE = { kind: "line" } as const;

/** Not the system's own item, which would quit without saving what is being typed. */
const quit = () => getCurrentWindow().close();

/** Elsewhere the webview handles these keys itself. */
const onMac = (kind: SystemItem, label: string): Entry[] => (IS_MAC ? [{ kind, label }] : []);

function headings(): [string, Entry[]][] {
  const settings = { label: t("Settings"), key: ",", run: () => goTo("settings") };
  const app: Entry[] = [
    settings,
    LINE,
    ...onMac("hide", t("Hide Skillyard")),
    { label: t("Quit"), key: "Q", run: quit },
  ];
  const adding = addCommands().map(({ label, run }, at) => ({ label, run, key: at === 0 ? "N" : undefined }));
  const going = views().filter(({ id }) => id !== "settings");
  const common: [string, Entry[]][] = [
    [t("File"), [...adding, LINE, { label: t("Add a project…"), run: addProject }, ...(IS_MAC ? [] : [LINE, ...app])]],
    [
      t("Edit"),
      [
        ...onMac("undo", t("Undo")),
        ...onMac("redo", t("Redo")),
        { label: t("Undo the last operation"), run: () => undo() },
        ...(IS_MAC ? [LINE] : []),
        ...onMac("cut", t("Cut")),
        ...onMac("copy", t("Copy")),
        ...onMac("paste", t("Paste")),
        ...onMac("select_all", t("Select all")),
      ],
    ],
    [
      t("View"),
      [
        { label: t("Commands"), key: "K", run: openPalette },
        LINE,
        ...going.map(({ id, label }, at) => ({ label, key: `${at + 1}`, run: () => goTo(id) })),
        ...onMac("minimize", t("Minimize")),
      ],
    ],
    [
      t("Library"),
      [
        { label: t("Check for updates"), run: () => checkUpdates() },
        { label: t("Check for problems"), run: openDoctor },
        { label: t("Clean up the Library…"), run: openCleanUp },
        LINE,
        libraryFolderCommand(),
      ],
    ],
    [t("Help"), [logCommand()]],
  ];
  return IS_MAC ? [["Skillyard", app], ...common] : common;
}

let actions: Action[] = [];

/** Call it again when the language changes. */
export function fillMenuBar() {
  actions = [];
  const item = (entry: Entry): MenuItem => {
    if ("kind" in entry) return entry;
    const keys = entry.key && `CmdOrCtrl+${entry.key}`;
    return { kind: "command", id: `${actions.push(entry) - 1}`, label: entry.label, keys };
  };
  return setMenu(headings().map(([label, entries]) => ({ label, items: entries.map(item) })));
}

function choose(action: Action | undefined) {
  if (action?.run === quit || !isDialogOpen()) action?.run();
}

/** On Windows the menu never hears its keys, since WebView2 keeps them. */
function onMenuKey(event: KeyboardEvent) {
  if (!event.ctrlKey || event.altKey || event.shiftKey || event.defaultPrevented || IS_MAC) return;
  const action = actions.find(({ key }) => key === event.key.toUpperCase());
  if (!action) return;
  event.preventDefault();
  choose(action);
}

export function followMenuBar() {
  void listen<string>("menu", ({ payload }) => choose(actions[Number(payload)]));
  window.addEventListener("keydown", onMenuKey);
}
