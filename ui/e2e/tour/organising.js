import { Key } from "selenium-webdriver";
import { skillText } from "../support/home.js";
import { recordUse } from "../support/records.js";

/** Uses, labels, sets, the table, conflicts and Tidy, with more installed than Claude Code lists. */
export async function organising(tour) {
  const { home } = tour;
  tour.loadCorpus();
  const idle = home.cli("list").skills.filter((skill) => !skill.findings && !skill.shadowed_by && !skill.nested);
  const names = idle.slice(0, 217).map(({ name }) => name);
  home.cli("install", ...names, "--approve");
  const { path } = home.cli("new", "tea");
  for (const body of ["Warm the pot.", "Boil fresh water."]) {
    home.write(`${path}/SKILL.md`, skillText("tea", "Brews tea. Use when the user asks for a pot.", body));
    home.cli("publish", "tea");
  }
  for (let use = 0; use < 24; use++) {
    recordUse(home, `tea-${use}`, "tea", use < 5 ? "Boil fresh water." : "Warm the pot.", Math.floor(use ** 2 / 9));
    recordUse(home, `other-${use}`, names[use % 7], "", use);
  }
  home.cli("project", "init", "--project", home.folder("app"));
  home.cli("tag", "tea", "kitchen", "daily");
  home.cli("note", "tea", "Best with the small pot.");
  home.cli("favourite", "tea", "on");
  home.cli("set", "add", "everyday", "tea", ...names.slice(0, 6));
  const window = await tour.open();

  await window.click("Filter and sort");
  await tour.stop("filters", ".menu");
  await window.click("Uses", ".menu");
  await window.click("Got it");
  await tour.stop("by-uses", ".row-aside");
  await window.click("Used by");
  await window.clickOn(".skill-call");
  await tour.stop("use", ".call-detail");
  await window.click("Sets…");
  await tour.glance("sets", ".dialog .card");
  await window.clickOn("#skill-row-1");
  await window.press(Key.CONTROL, "a");
  await tour.stop("selection", ".detail-title");
  await window.click("Show as a table");
  await tour.stop("table", ".skill-table");
  await window.command("Conflicts");
  await tour.stop("conflicts", ".rivalry, main .empty h2");
  await window.click("What the agent sees");
  await window.fill("Try another limit", "8000");
  await window.sees(".budget", /of 8,000/);
  await tour.stop("over-budget", ".budget-bar");
  await window.click("Tidy…");
  await tour.glance("tidy", ".tidy-total");
}
