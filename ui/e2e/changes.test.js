import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { skillText } from "./support/home.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
const at = (name, file = "SKILL.md", scope = ".") => `${scope}/.claude/skills/${name}/${file}`;
const rewrite = (name, body, scope) =>
  home.write(at(name, "SKILL.md", scope), skillText(name, `Keeps the ${name}.`, body));
const row = (name) => `[data-change="${name}"]`;
let window;

before(async () => {
  window = await (await desktop.start()).begin();
});
after(() => desktop.stop());

function install(name, files) {
  home.skill(name, name, `Keeps the ${name}.`, "First");
  for (const [file, text] of Object.entries(files)) home.write(`${name}/${name}/${file}`, text);
  home.cli("add", home.commit(name), "--install");
}

async function open(name) {
  await window.command("Go to Changes");
  await window.clickOn(row(name));
  await window.find(`.folder-page[data-shown="${name}"] .diff`);
}

test("edits in place show everywhere unasked, and are reverted by file or whole", async () => {
  install("sql-review", { "rules.md": "No stars.\n" });
  await window.command("Go to Changes");
  await window.sees("main", /Nothing has changed/);
  await window.command("sql-review");
  rewrite("sql-review", "Second");
  home.write(at("sql-review", "rules.md"), "No joins.\n");
  home.write(at("sql-review", ".env"), "KEY=1");

  await window.sees(".status-bar", /1 change/);
  await window.sees(".sidebar nav", /Changes1/);
  await window.find('[data-skill="sql-review"] [aria-label="Changed in place"]');
  await window.sees(".detail .notice", /sql-review has changes in 2 files\.Review/);
  await window.click("Review the changes");
  await becomes(() => window.texts(".diff ins"), ["Second", "No joins."]);

  await window.click("Revert rules.md");
  await becomes(() => window.texts(".diff ins"), ["Second"]);
  assert.equal(home.read(at("sql-review", "rules.md")), "No stars.\n");
  await window.click("Revert");
  await window.sees("main", /Nothing has changed/);
  assert.match(home.read(at("sql-review")), /First/);
  assert.equal(home.read(at("sql-review", ".env")), "KEY=1");

  await window.click("Undo", ".toast:last-child");
  await becomes(() => window.texts(".diff ins"), ["Second"]);
  // The same file is changed, so the core has nothing new to tell.
  rewrite("sql-review", "Third");
  desktop.focus();
  await becomes(() => window.texts(".diff ins"), ["Third"]);
  await window.click("Revert");
  await window.gone(row("sql-review"));
});

test("a file that the skill rewrites is marked local, and unmarked on the skill's page", async () => {
  install("diary", { "memory.md": "Nothing yet.\n" });
  home.write(at("diary", "memory.md"), "Likes tea.\n");
  rewrite("diary", "Second");
  await open("diary");
  await becomes(() => window.texts('.diff [aria-label^="Keep out of versions"]'), ["Keep out of versions"]);
  await window.click("Keep out of versions: memory.md");
  await becomes(() => window.texts(".diff ins"), ["Second"]);
  await window.click("Revert");
  await window.gone(row("diary"));
  assert.equal(home.read(at("diary", "memory.md")), "Likes tea.\n");

  await window.command("diary");
  await window.click("Folders and local files");
  await window.click("Track memory.md again");
  await window.sees('[aria-label="Changed files"]', /memory\.md/);
  await window.click("Review the changes");
  await window.click("Revert");
  await window.gone(row("diary"));
});

test("changes are published with no draft, with only the local files that are ticked", async () => {
  install("atlas", {});
  rewrite("atlas", "Read maps.md, with the key in .env.");
  for (const file of ["maps.md", "extra.md", "scratch.txt", ".env"]) home.write(at("atlas", file), `Of ${file}\n`);
  await open("atlas");
  await window.click("Publish…");
  await becomes(() => window.texts(".publish-new li"), ["maps.md"]);
  await window.sees('.dialog [aria-label="Local files"] li', /^\.envprivate/m);
  assert.equal(await window.property(".env", "checked"), null);

  await window.click("extra.md");
  await becomes(() => window.texts(".publish-new li"), ["extra.md", "maps.md"]);
  await window.click("maps.md");
  await becomes(() => window.texts(".publish-new li"), ["extra.md"]);
  await window.confirm("Publish v1");
  await window.gone(row("atlas"));
  const { files, origin } = home.cli("show", "atlas");
  assert.deepEqual([origin, files], ["custom", ["SKILL.md", "extra.md"]]);
  assert.equal(home.read(at("atlas", ".env")), "Of .env\n");
});

test("a publish takes the folders that are ticked, and a conflict between them goes to the editor", async () => {
  home.publish("rota", "Weekdays");
  home.cli("project", "init", "--project", home.folder("app"));
  home.cli("project", "add", "rota", "--project", "app");
  rewrite("rota", "Mondays");
  rewrite("rota", "Fridays", "app");
  await window.command("Go to Changes");
  await becomes(() => window.count(row("rota")), 2);
  await window.click("Show skill");
  await window.click("Publish", ".detail-header");
  await becomes(() => window.texts(".dialog .diff ins"), ["Mondays"]);

  await window.click("~/app/.claude/skills/rota");
  await window.sees(".dialog .notice", /conflict/);
  await window.find(".dialog [type=submit]:disabled");
  await window.click("~/.claude/skills/rota");
  await becomes(() => window.texts(".dialog .diff ins"), ["Fridays"]);
  await window.confirm("Publish v2");
  assert.match(home.read(at("rota")), /Mondays/);

  await open("rota");
  await window.sees(".folder-page .notice", /conflict with v2/);
  await window.click("Resolve");
  await window.sees('[aria-label="Merge"]', /Mondays.*Fridays/s);
  await window.click("Keep mine");
  await window.gone('[aria-label="Merge"]');
  await window.click("Publish");
  await window.confirm("Publish v3");
  assert.match(home.read(at("rota", "SKILL.md", "app")), /Mondays/);
  await window.command("Go to Changes");
  await window.gone(row("rota"));
});

test("changes go on in the draft, and say so until it is published", async () => {
  home.publish("ledger", "First");
  rewrite("ledger", "Second");
  await open("ledger");
  await window.click("Edit in draft");
  await window.sees(".cm-content", /Second/);
  await window.append("Third");
  await open("ledger");
  await window.sees(".folder-page .notice", /in the draft/);
  await window.click("Publish…");
  await window.confirm("Publish v2");
  await window.gone(row("ledger"));
  assert.match(home.read(at("ledger")), /Second\nThird/);
});

test("changes that conflict with the draft are refused with a way on", async () => {
  home.publish("menu", "Soup");
  home.write(`${home.cli("edit", "menu", "--path").path}/SKILL.md`, skillText("menu", "Keeps the menu.", "Stew"));
  rewrite("menu", "Salad");
  await open("menu");
  await window.click("Publish…");
  await window.sees(".dialog .notice", /conflict/);
  await window.confirm("Resolve");
  await window.sees('[aria-label="Merge"]', /Stew.*Salad|Salad.*Stew/s);
  assert.match(home.read(at("menu")), /\nSalad\n$/);
  home.cli("revert", "menu");
});

test("a fault in a folder blocks its publish, and is taken to the editor", async () => {
  install("broken", {});
  home.write(at("broken"), "---\nname: broken\n---\n\nNo description\n");
  await open("broken");
  await window.click("Publish…");
  await window.find(".dialog [type=submit]:disabled");
  await window.confirm("Open the editor");
  await window.sees(".cm-content", /No description/);
  home.cli("revert", "broken");
});

test("an update that no agent gets is no success", async () => {
  install("tea", {});
  rewrite("tea", "Mine");
  home.skill("tea", "tea", "Keeps the tea.", "Theirs");
  home.commit("tea");
  await window.command("Check for updates");
  await window.click("Apply update");
  await window.sees(".toast:last-child", /^Your agents did not get the update of tea.*conflict/s);
  await window.gone(".toast:last-child .good");
  assert.match(home.read(at("tea")), /Mine/);
  await window.click("Revert", ".toast:last-child");
  await becomes(() => home.read(at("tea")), /Theirs/);
});

test("new folders are adopted, made the user's own, or left alone, and none is touched", async () => {
  const names = ["kept", "mine", "other"];
  for (const name of names) home.skill(".claude/skills", name, "Came from an agent.", `# The ${name}`);
  const before = names.map((name) => fs.statSync(home.path(at(name))).ino);
  const origins = () =>
    names.map((name) => home.cli("list").skills.find((skill) => skill.name === name && skill.installed)?.origin);

  for (const [name, choice] of [
    ["kept", "Adopt"],
    ["mine", "Make it my own skill"],
    ["other", "Leave alone"],
  ]) {
    await open(name);
    await window.sees(".diff ins", new RegExp(`# The ${name}`));
    await window.click(choice);
    await window.gone(row(name));
  }
  assert.deepEqual(origins(), ["imported", "custom", undefined]);
  assert.equal(home.cli("show", "mine").version, "1");
  assert.deepEqual(
    names.map((name) => fs.statSync(home.path(at(name))).ino),
    before,
  );
});

test("all new folders are left alone at once", async () => {
  for (const name of ["one", "two"]) home.skill(".claude/skills", name, "Came from an agent.", "# New");
  await window.find(row("two"));
  await window.click("Actions for all new folders");
  await window.click("Leave all alone");
  await window.sees("main", /Nothing has changed/);
  assert.deepEqual(home.cli("changes").new, []);
});

test("a folder that cannot be looked at is reported, and hides no other", async () => {
  home.loseToDrive("atlas");
  rewrite("ledger", "Fourth");
  await open("ledger");
  await window.sees(".change-problems", /atlas cannot be reached/);
});
