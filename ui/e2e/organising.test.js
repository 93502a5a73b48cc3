import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { Key } from "selenium-webdriver";
import { Desktop } from "./support/desktop.js";
import { recordUse } from "./support/records.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
let window;

before(async () => {
  for (const name of ["tea", "chai"])
    home.skill("kitchen", name, "Brews green and black tea in a warm pot.", "Warm it.");
  home.skill("kitchen", "toast", "Makes toast.", "Butter it.");
  window = await (await desktop.start()).begin();
  home.cli("add", "kitchen", "--install");
  for (const id of ["a", "b"]) recordUse(home, id, "toast", "Butter it.");
  home.cli("project", "init", "--project", home.folder("app"));
});
after(() => desktop.stop());

test("the list sorts by uses, and a call's request becomes a case", async () => {
  await window.sees(".first-look", /local records of Claude Code/);
  await window.click("Got it");
  await window.click("Filter and sort");
  await window.click("Uses", ".menu");
  await window.sees("#skill-row-0", /^toast.*2 uses/s);
  await window.clickOn("#skill-row-0");
  await window.click("Used by");
  await window.sees(".week-chart li:last-child", /2$/);
  await window.clickOn(".skill-call");
  await window.sees(".call-detail", /Make a pot for two.*green.*It is steeping/s);
  await window.click("Save the request as a private case");
  await window.sees(".toast", /Saved a request that toast should match/);
});

test("the table switches agents and projects by keyboard", async () => {
  await window.click("Show as a table");
  await window.sees(".skill-table .table-head", /app$/);
  await window.script(() => document.querySelector(".skill-table").focus());
  await window.type(...Array(9).fill(Key.ARROW_RIGHT), Key.SPACE);
  await becomes(() => home.read("app/skillyard.json"), /toast/);
  await window.type(Key.ARROW_LEFT, Key.SPACE);
  await becomes(() => home.cli("show", "toast").manual, true);
  await window.type(Key.ENTER);
  await window.sees(".detail-header", /toast/);
});

test("a selection goes into a set and gets a tag, which filters", async () => {
  await window.fill("Search skills", "warm pot");
  await window.sees("#skill-row-1", /kitchen/);
  await window.clickOn("#skill-row-0");
  await window.press(Key.CONTROL, "a");
  for (const [menu, item, field] of [
    ["Sets", "New set…", "Name"],
    ["Tags", "New tag…", "Tags"],
  ]) {
    await window.click(menu, ".detail");
    await window.click(item);
    await window.fill(field, "drinks", ".dialog");
    await window.confirm("Save");
  }
  assert.deepEqual(home.cli("set", "list").sets[0].skills, ["chai", "tea"]);
  await window.fill("Search skills", "");
  await window.click("Filter and sort");
  await window.click("drinks", ".menu");
  await becomes(() => window.count(".skill-row"), 2);
  await window.click("Sets…");
  await window.click("Use the set drinks");
  await becomes(() => home.cli("set", "list").sets[0].in_use, true);
  await window.click("Close", ".dialog");
});

test("Tidy follows what is unticked, and ends within the budget", async () => {
  await window.command("Conflicts");
  await window.sees(".rivalry", /Nearly the same.*chai.*tea/s);
  await window.click("What the agent sees");
  const { wanted } = home.cli("prompt", "--agent", "claude-code").budget;
  await window.fill("Try another limit", `${wanted - 10}`);
  await window.sees(".budget", /101% of the limit/);
  await window.click("Tidy…");
  await window.sees(".dialog", /little history.*Nearly the same as tea, which stays/s);
  await window.click("Change chai");
  await window.sees(".dialog", /Nearly the same as chai, which stays/);
  await window.confirm("Change 1 skill");
  await window.sees(".budget", /^[\d,]+ of [\d,]+ characters/);
  assert.deepEqual([home.cli("show", "tea").manual, home.cli("show", "chai").manual], [true, false]);
});

test("the switch erases the tally", async () => {
  await window.command("Go to Settings");
  await window.click("Count uses", "section[aria-label='Count uses']");
  await window.confirm("Stop and erase");
  await window.sees("section[aria-label='Count uses']", /are not read/);
  assert.equal(fs.existsSync(home.path(".local/share/skillyard/usage.db")), false);
});
