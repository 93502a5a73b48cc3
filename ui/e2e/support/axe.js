import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { PATIENCE } from "./until.js";

const SOURCE = fs.readFileSync(fileURLToPath(import.meta.resolve("axe-core/axe.min.js")), "utf8");

/** Runs in the page. Only the contrast can differ between the themes. */
async function inspect(css, done) {
  const root = document.documentElement;
  const before = root.dataset.theme;
  // A dialog hides the page behind it from everyone.
  const scope = [...document.querySelectorAll(".dialog")].at(-1) ?? document.querySelector(css);
  const faults = [];
  try {
    for (const animation of document.getAnimations())
      if (animation.effect.getTiming().iterations === 1) animation.finish();
    for (const [theme, options] of [
      ["light", {}],
      ["dark", { runOnly: ["color-contrast"] }],
    ]) {
      root.dataset.theme = theme;
      const { violations } = await axe.run(scope, { ...options, resultTypes: ["violations"], preload: false });
      for (const { id, impact, nodes } of violations)
        if (impact === "serious" || impact === "critical")
          faults.push(...nodes.map(({ html, failureSummary }) => `${id}, ${theme}: ${html}\n${failureSummary}`));
    }
  } catch (error) {
    faults.push(String(error));
  }
  root.dataset.theme = before;
  done(faults);
}

/** What axe finds serious or critical in the open dialog, or else in `css`, light and dark. */
export async function faultsOf(window, css = "html") {
  if (await window.script(() => typeof axe === "undefined")) {
    await window.driver.manage().setTimeouts({ script: PATIENCE });
    await window.script(SOURCE);
  }
  return window.driver.executeAsyncScript(inspect, css);
}
