import { listen } from "@tauri-apps/api/event";
import { getCurrentWindow } from "@tauri-apps/api/window";
import type { Change } from "../api/bindings";
import { followChange } from "../api/queries";
import { reloadBuffers, saveBeforeClosing } from "../editor/buffers";
import { usePreferences } from "../kit/preferences";
import { isTyping, onKey } from "./keys";

/** Ties the page to the window around it, for as long as it lives. */
export function connectWindow() {
  void listen<Change>("changed", ({ payload }) => {
    followChange(payload);
    if (payload.kind !== "disk") reloadBuffers();
  });

  void getCurrentWindow().onCloseRequested(async (event) => {
    if (!(await saveBeforeClosing())) event.preventDefault();
  });

  const applyTheme = () => document.documentElement.setAttribute("data-theme", usePreferences.getState().theme);
  applyTheme();
  usePreferences.subscribe(applyTheme);

  window.addEventListener("keydown", onKey);
  // The webview's own menu offers Back and Reload; it is wanted only for cut, copy and paste.
  window.addEventListener("contextmenu", (event) => {
    if (!isTyping(event.target) && window.getSelection()?.isCollapsed) event.preventDefault();
  });
}
