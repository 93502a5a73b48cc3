import { invoke } from "@tauri-apps/api/core";

/** Opens the system's picker. `zip` and `json` ask where to save a file called `name`. */
export const pick = (kind: "folder" | "file" | "zip" | "json", title: string, name: string | null = null) =>
  invoke<string | null>("pick", { kind, title, name });

export const openLink = (url: string) => invoke<void>("open_link", { url });
