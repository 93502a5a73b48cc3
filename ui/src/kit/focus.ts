const LAYERS = ".dialog, .floating";
const LANDINGS = ["main [data-landing]", "main .cm-content:not([aria-readonly])", "main h1", "main .empty h2"];

/** The last place that had the focus in the page, then those in each menu or dialog above it. */
let trail: { element: HTMLElement; layer: Element | null }[] = [];

function remember({ target }: FocusEvent) {
  if (!(target instanceof HTMLElement)) return;
  const layer = target.closest(LAYERS);
  const below = layer ? trail.filter((step) => step.layer !== layer && step.layer?.isConnected !== false) : [];
  trail = [...below, { element: target, layer }];
}

function landing() {
  const found = LANDINGS.map((css) => document.querySelector<HTMLElement>(css)).find(Boolean);
  if (found?.matches("h1, h2")) found.tabIndex = -1;
  return found;
}

function restore() {
  // If its last holder is still there, the user clicked on nothing.
  if (document.activeElement !== document.body || trail.at(-1)?.element.isConnected) return;
  const dialog = [...document.querySelectorAll<HTMLElement>(".dialog")].at(-1);
  const earlier = trail.findLast(({ element }) => element.isConnected && (dialog?.contains(element) ?? true));
  earlier?.element.focus({ preventScroll: true });
  if (!dialog && document.activeElement === document.body) landing()?.focus({ preventScroll: true });
}

/** When what has the focus goes, moves it back to where it came from, or else into the view. Gives the way to stop. */
export function keepFocus() {
  const watcher = new MutationObserver(restore);
  watcher.observe(document.body, { childList: true, subtree: true });
  document.addEventListener("focusin", remember);
  return () => {
    watcher.disconnect();
    document.removeEventListener("focusin", remember);
  };
}

/** After a move to another place, the focus belongs there, and not where it came from. */
export function forgetFocus() {
  trail = trail.filter(({ layer }) => layer !== null);
}

/** True unless the user has put the focus somewhere. */
export const isFocusIdle = () => document.activeElement?.matches("body, h1, h2") ?? true;
