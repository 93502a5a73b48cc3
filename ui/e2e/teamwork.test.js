import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { Key } from "selenium-webdriver";
import { Desktop } from "./support/desktop.js";
import { Home, skillText } from "./support/home.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
const teammate = new Home();
/** A repository in its user's home would count as one that only they can fetch. */
const shared = new Home();
let window;

const MANIFEST = "app/skillyard.json";
const declare = (skills) =>
  home.write(MANIFEST, JSON.stringify({ format: 1, id: "app", inputs: ["topic"], resources: { skills } }));
const stages = () => JSON.parse(home.read(MANIFEST)).stages;
const folders = () => fs.readdirSync(home.path("app/.claude/skills")).sort();
const git = (...args) => home.run("git", "-C", "app", ...args);

before(async () => {
  declare(["fact-check", "formal-tone"]);
  // Only a repository that is there already can be told to leave the skills' folders out.
  git("init", "--initial-branch=main");
  home.cli("project", "sync", "--project", "app");
  window = await (await desktop.start()).begin();
  await window.click("Projects");
});
after(async () => {
  await desktop.stop();
  teammate.remove();
  shared.remove();
});

test("a hand edit and a checkout take effect by themselves", async () => {
  home.commit("app");
  declare(["fact-check", "meeting-notes"]);
  await becomes(folders, ["fact-check", "meeting-notes"]);
  await window.sees('main [data-skill="meeting-notes"]', /^meeting-notes(?!not in place)/);
  await becomes(() => home.read("app/skillyard.lock"), /meeting-notes/);
  git("checkout", "--", ".");
  await becomes(folders, ["fact-check", "formal-tone"]);
  await becomes(() => window.texts(".declared .medium"), ["fact-check", "formal-tone"]);
});

test("a new source is fetched from only once its address has been shown", async () => {
  shared.skill("acme", "rota", "Plans the rota.", "Weekly.");
  const address = shared.commit("acme");
  teammate.cli("add", address);
  teammate.run("git", "clone", home.path("app"));
  teammate.cli("project", "add", "rota", "--project", "app");
  git("pull", "--ff-only", teammate.commit("app"), "main");

  await becomes(() => window.texts("main .addresses"), [address]);
  await window.clickOn(".status-bar .warn");
  await window.click("Sync project");
  await becomes(() => window.texts(".dialog .addresses"), [address]);
  await window.click("Cancel");
  await window.gone(".dialog .addresses");
  await window.confirm("Close");
  assert.ok(!home.cli("list").skills.some(({ name }) => name === "rota"));

  await window.click("Fetch and sync");
  await becomes(folders, ["fact-check", "formal-tone", "rota"]);
  await window.gone("main .addresses");
});

test("a restore shows a teammate's write skill before agents get it", async () => {
  shared.skill("ops", "pager", "Pages people.", "Wake them.", "access: write\n");
  const address = shared.commit("ops");
  teammate.cli("add", address);
  teammate.cli("project", "add", "pager", "--yes", "--project", "app");
  git("pull", "--ff-only", teammate.commit("app"), "main");

  await window.click("More actions");
  await window.click("Restore exactly what is locked");
  await becomes(() => window.texts(".dialog .addresses"), [address]);
  await window.click("Fetch and sync");
  await window.click("See the files");
  await window.sees(".dialog .markdown", /Wake them/);
  await window.click("Close");
  assert.ok(!folders().includes("pager"));
  await window.confirm("Approve");
  await window.sees(".toast", /Restored app/);
  assert.deepEqual(folders(), ["fact-check", "formal-tone", "pager", "rota"]);
  assert.equal(git("status", "--porcelain"), "");
});

test("the grid changes the manifest and the folders", async () => {
  await window.click("Add a stage");
  await window.fill("Name", "gather");
  await window.fill("Time limit in minutes", "1.5");
  await window.fill("Goal", "Read up on ");
  await window.click("{{topic}}");
  await window.confirm("Add stage");
  await window.click("Add stage");
  await window.fill("Name", "gather");
  await window.find(".dialog [type=submit]:disabled");
  await window.fill("Name", "write");
  await window.click("{{gather}}");
  await window.confirm("Add stage");

  // Faster than they are written, and none may be lost.
  await window.script(() => document.querySelector(".stage-grid input[tabindex='0']").focus());
  const [up, down] = [Key.ARROW_UP, Key.ARROW_DOWN];
  const keys = [" ", down, down, down, " ", up, up, Key.ARROW_RIGHT, " "];
  await window.driver
    .actions()
    .sendKeys(...keys)
    .perform();
  await becomes(stages, [
    { id: "gather", goal: "Read up on {{topic}}", skills: ["fact-check", "rota"], timeout_ms: 90_000 },
    { id: "write", goal: "{{gather}}", skills: ["formal-tone"] },
  ]);

  await window.choose("Stage in use", "Use gather");
  await becomes(folders, ["fact-check", "rota"]);
  await window.click("fact-check in gather");
  await becomes(folders, ["rota"]);
  await window.click("Prompt", ".sidebar");
  await window.choose("Project", "app");
  await window.sees('[aria-label="Stage"] option:checked', /Stage in use \(gather\)/);
  await window.click("Projects", ".sidebar");

  await window.click("Edit the stage gather");
  await window.fill("Name", "research");
  await window.confirm("Save");
  await window.click("Stage research");
  await window.click("Move later");
  await becomes(
    () => stages().map(({ id, goal }) => `${id}: ${goal}`),
    ["write: {{research}}", "research: Read up on {{topic}}"],
  );
  await window.sees("main .notice", /neither an input nor an earlier stage/);

  await window.click("Stage research");
  await window.click("Remove stage");
  await window.sees(".toast", /Removed the stage/);
  await becomes(folders, ["fact-check", "formal-tone", "pager", "rota"]);
});

test("a skill is vendored, moved to the latest, and a connection declared", async () => {
  const draft = `${home.cli("new", "house-style").path}/SKILL.md`;
  const publish = (body) => {
    home.write(draft, skillText("house-style", "Our style.", body));
    home.cli("publish", "house-style");
  };
  publish("First");
  home.cli("project", "add", "house-style", "--project", "app");
  await window.sees('main [data-skill="house-style"]', /only on this computer/);
  await window.sees("main .notice", /Only this computer has house-style/);
  await window.click("Actions for house-style");
  await window.click("Commit a copy with the project");
  await window.sees('main [data-skill="house-style"]', /committed with the project/);

  home.commit("app");
  assert.match(git("ls-files", "--stage", ".claude/skills/house-style"), /^100644 .*SKILL\.md$/m);
  publish("Second");
  git("checkout", "--", ".");
  await window.sees('main [data-skill="house-style"]', /v1latest is v2/);
  await window.click("Move house-style to latest");
  await window.sees(".toast", /Moved app to the latest/);
  assert.match(home.read("app/.claude/skills/house-style/SKILL.md"), /Second/);

  await window.click("Add a connection");
  await window.click("slack");
  await window.click("Add connection");
  await window.sees(".dialog h2", /Connect Slack/);
  await window.confirm("Not now");
  await becomes(() => JSON.parse(home.read(MANIFEST)).resources.connects, ["slack"]);
  await window.sees('main [aria-label="Connections"]', /Slack.*not connected/);
});

test("a folder with a skills-lock.json offers to import it", async () => {
  shared.skill("shelf", "lend", "Lends books.", "Stamp it.");
  const lend = { sourceType: "git", source: shared.commit("shelf") };
  home.write("old/skills-lock.json", JSON.stringify({ version: 1, skills: { lend } }));
  await window.click("Add a project");
  await desktop.pick("Choose a project", home.path("old"));
  await becomes(() => window.texts("main .addresses"), [lend.source]);
  await window.click("Import");
  await becomes(() => home.read("old/.claude/skills/lend/SKILL.md"), /Stamp it/);
  await window.gone("main .addresses");
});
