import { invoke } from "@tauri-apps/api/core";

/** Opens the system's picker. `zip` asks where to save a file called `name`. */
export const pick = (kind: "folder" | "file" | "zip", title: string, name: string | null = null) =>
  invoke<string | null>("pick", { kind, title, name });

export const openLink = (url: string) => invoke<void>("open_link", { url });
