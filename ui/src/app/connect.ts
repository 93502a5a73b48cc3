import { listen } from "@tauri-apps/api/event";
import { getCurrentWindow } from "@tauri-apps/api/window";
import type { Change } from "../api/bindings";
import { asProblem } from "../api/call";
import { followChange, lookAtFolders } from "../api/queries";
import { logFault } from "../api/shell";
import { followLinks } from "../desktop/followLinks";
import { followMenuBar } from "../desktop/menuBar";
import { reloadBuffers, saveBeforeClosing } from "../editor/buffers";
import { usePreferences } from "../kit/preferences";
import { isTyping, onKey } from "./keys";

function applyTheme() {
  const { theme } = usePreferences.getState();
  document.documentElement.setAttribute("data-theme", theme);
  // The frame and the menu bar are the system's.
  void getCurrentWindow().setTheme(theme === "system" ? null : theme);
}

/** Ties the page to the window around it, for as long as it lives. */
export function connectWindow() {
  void listen<Change>("changed", ({ payload }) => {
    followChange(payload);
    if (payload.kind !== "disk") reloadBuffers();
  });

  void getCurrentWindow().onFocusChanged(({ payload: isFocused }) => isFocused && lookAtFolders());

  void getCurrentWindow().onCloseRequested(async (event) => {
    if (!(await saveBeforeClosing())) event.preventDefault();
  });

  applyTheme();
  usePreferences.subscribe((now, before) => now.theme !== before.theme && applyTheme());

  followLinks();
  followMenuBar();

  window.addEventListener("error", ({ error, message }) => void logFault(`${message}\n${error?.stack ?? ""}`));
  window.addEventListener(
    "unhandledrejection",
    ({ reason }) => void logFault(asProblem(reason).message).catch(() => {}),
  );

  window.addEventListener("keydown", onKey);
  // The webview's own menu offers Back and Reload; it is wanted only for cut, copy and paste.
  window.addEventListener("contextmenu", (event) => {
    if (!isTyping(event.target) && window.getSelection()?.isCollapsed) event.preventDefault();
  });
}
