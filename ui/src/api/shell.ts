import { invoke } from "@tauri-apps/api/core";

/** Opens the system's picker. `zip`, `json` and `patch` ask where to save a file called `name`. */
export const pick = (kind: "folder" | "file" | "zip" | "json" | "patch", title: string, name: string | null = null) =>
  invoke<string | null>("pick", { kind, title, name });

export const openLink = (url: string) => invoke<void>("open_link", { url });

export const showInFolder = (path: string) => invoke<void>("show_in_folder", { path });

/** Opens the `SKILL.md` of a draft with the system's program for Markdown. */
export const openInEditor = (name: string) => invoke<void>("open_in_editor", { name });

/** The `skillyard://` links that have come since the last call. */
export const takeLinks = () => invoke<string[]>("take_links");

export const logPath = () => invoke<string>("log_path");
export const logFault = (text: string) => invoke<void>("log_fault", { text });

export type SystemItem = "undo" | "redo" | "cut" | "copy" | "paste" | "select_all" | "hide" | "minimize";

export type MenuItem =
  | { kind: "command"; id: string; label: string; keys?: string }
  | { kind: "line" }
  | { kind: SystemItem; label: string };

/** The `menu` event brings the id of a command that is chosen. */
export const setMenu = (headings: { label: string; items: MenuItem[] }[]) => invoke<void>("set_menu", { headings });
