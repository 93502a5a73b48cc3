import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { Key } from "selenium-webdriver";
import { Desktop } from "./support/desktop.js";
import { becomes } from "./support/until.js";

const VIEWS = ["Skills", "Projects", "Prompt", "Activity", "Discover", "Changes", "Updates", "Settings"];

const desktop = new Desktop();
const { home } = desktop;
const delivered = (...names) => names.map((name) => home.has(`.claude/skills/${name}`));
let window;

before(async () => {
  window = await (await desktop.start()).begin();
});
after(() => desktop.stop());

test("a folder from the system's picker is switched by key, by selection, by group and by menu", async () => {
  const names = ["ash", "birch", "cedar"];
  for (const name of names) home.skill("trees", name, `Tells ${name} from other trees.`, "# Tree");
  await window.click("Add");
  await window.click("Import a folder…");
  await desktop.pick("Choose a folder of skills", home.path("trees"));
  await window.confirm("Add 3 to Library");
  await window.click("trees", ".sidebar");
  await becomes(window.rows, names);

  await window.select("ash");
  await window.press(Key.ARROW_DOWN);
  await window.press(Key.SPACE);
  await becomes(() => delivered(...names), [false, true, false]);
  await window.press(Key.SHIFT, Key.ARROW_DOWN);
  await window.sees(".detail", /2 skills selected/);
  await window.click("Install 1");
  await becomes(() => delivered(...names), [false, true, true]);
  await window.click("Install 1 in trees");
  await becomes(() => delivered(...names), [true, true, true]);
  await window.click("Enable the 3 installed skills in trees");
  await becomes(() => delivered(...names), [false, false, false]);
  await window.press(Key.CONTROL, "z");
  await becomes(() => delivered(...names), [true, true, true]);
  await desktop.rightClick('[data-skill="ash"]');
  await window.click("Uninstall");
  await becomes(() => delivered(...names), [false, true, true]);
});

test("a dropped folder is imported, and found by two Chinese characters", async () => {
  await desktop.drop(home.skill("会议 资料", "会议纪要", "把录音整理成决定和待办。", "# 纪要"));
  await window.confirm("Add 1 to Library");
  await window.fill("Search skills", "议纪");
  await becomes(async () => (await window.rows())[0], "会议纪要");
  await window.fill("Search skills", "录音");
  await becomes(window.rows, ["会议纪要"]);
});

test("an install on the command line shows in the list, the status bar and the prompt", async () => {
  home.cli("install", "pdf-extract");
  await window.clickOn(".status-bar button");
  await window.click("pdf-extract");
  await becomes(() => window.property("Enable pdf-extract", "aria-checked"), "true");

  await window.click("Prompt", ".sidebar");
  await window.click("Compose");
  await window.click("None");
  await window.click("pdf-extract");
  await window.fill("Base prompt", "Be brief.");
  await becomes(() => window.texts(".prompt-part h3"), ["Base prompt", "pdf-extract"]);
  await becomes(() => window.texts(".prompt-summary li"), home.cli("show", "pdf-extract").required_tools);
});

test("a folder that is deleted outside is reported and mended", async () => {
  home.cli("install", "translate");
  fs.rmSync(home.path(".claude/skills/translate"), { recursive: true });
  await window.click("1 problem");
  await window.sees(".dialog", /translate/);
  await window.click("Fix all");
  await window.sees(".dialog", /All is in order/);
  assert.deepEqual(delivered("translate"), [true]);
  await window.confirm("Close");
});

test("a folder in the way is moved only on request, and Undo puts it back", async () => {
  const mine = home.write(".claude/skills/fact-check/notes.txt", "Mine");
  await window.command("fact-check");
  await window.click("Install fact-check");
  await window.sees(".dialog", /in the way/);
  await window.confirm("Cancel");
  assert.equal(home.read(mine), "Mine");
  await window.click("Install fact-check");
  await window.confirm("Move aside and continue");
  await becomes(() => home.has(".claude/skills/fact-check/SKILL.md"), true);
  await window.click("Undo", ".toast:last-child");
  await becomes(() => [home.has(".claude/skills/fact-check/SKILL.md"), home.read(mine)], [false, "Mine"]);
});

test("a skill takes a category, is exported, and is removed", async () => {
  await window.command("formal-tone");
  await window.sees(".detail-header", /formal-tone/);
  await window.clickOn('[title="Choose a category"]');
  await window.click("Science");
  await becomes(() => home.cli("show", "formal-tone").category, "science");

  await window.click("More actions");
  await window.click("Export as a zip…");
  await desktop.pick("Export formal-tone", home.path("tone.zip"));
  await becomes(() => home.read("tone.zip"), /^PK.*formal-tone\/SKILL\.md/s);

  await window.click("More actions");
  await window.click("Remove from Library");
  await window.gone('[data-skill="formal-tone"]');
});

test("an agent's own folder gets links, and then folders of its own", async () => {
  home.cli("install", "web-research");
  await window.click("Settings");
  await window.click("Add a folder");
  await window.fill("Name", "Helper");
  await window.fill("Folder for global skills", home.folder("helper"));
  await window.confirm("Add");
  await becomes(() => home.isLink("helper/web-research"), true);
  await window.choose("How Helper gets skills", "Its own folders");
  await becomes(() => [home.isLink("helper/web-research"), home.has("helper/web-research/SKILL.md")], [false, true]);
});

test("one skill goes to its own choice of agents, and a search filters every count", async () => {
  home.cli("agents", "add", "Scout", home.folder("scout"));
  home.cli("install", "code-review");
  await window.command("code-review");
  await window.sees(".detail-header", /code-review.*Scout/s);
  await window.clickOn(".agents-button");
  await window.click("Claude Code");
  await becomes(() => [...delivered("code-review"), home.has("scout/code-review")], [false, true]);
  await window.press(Key.ESCAPE);
  await window.gone("[role=menu]");

  await window.fill("Search skills", "审");
  await window.gone(".group-row, [aria-busy=true]");
  assert.equal((await window.rows())[0], "code-review");
  await window.sees(".list-bar", new RegExp(`^Library${(await window.rows()).length}Installed`));
});

test("the window stays usable at its smallest, and remembers its appearance", async () => {
  await window.resize(900, 600);
  const overflowing = () =>
    [...document.querySelectorAll("body, main, main .bar, .detail-header, .tabs, .status-bar")]
      .filter((part) => part.scrollWidth > part.clientWidth)
      .map((part) => part.className || part.tagName);
  for (const view of VIEWS) {
    await window.click(view, ".sidebar");
    await window.gone("[aria-busy=true]");
    assert.deepEqual(await window.script(overflowing), [], view);
  }
  const background = () => window.script(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await window.click("Dark");
  const dark = await background();
  assert.notEqual(dark, light);
  window = await desktop.begin();
  assert.equal(await background(), dark);
});

test("every control in every view has a name", async () => {
  const unnamed = () =>
    [...document.querySelectorAll("button, input, select, textarea")]
      .filter((control) => !(control.ariaLabel || control.labels[0]?.textContent || control.textContent))
      .map((control) => control.outerHTML);
  for (const view of VIEWS) {
    await window.click(view, ".sidebar");
    await window.gone("[aria-busy=true]");
    assert.deepEqual(await window.script(unnamed), [], view);
  }
});
