import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { madeUpToken } from "./support/home.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
let window;

/** Publishes a skill whose `setup.md` has a token on line 2. */
function publishWithToken(name) {
  home.write(`${home.cli("new", name).path}/setup.md`, "Sign in.\n");
  home.publish(name, "First.");
  home.write(`${home.cli("edit", name, "--path").path}/setup.md`, `Sign in.\nGITHUB_TOKEN=${madeUpToken(name)}\n`);
  home.cli("publish", name);
}

const filesOf = (version) => home.cli("show", version).files;

before(async () => {
  for (const name of ["deploy", "pager", "rota"]) publishWithToken(name);
  home.publish("notes", "Briefly.");
  window = await (await desktop.start()).begin();
});
after(() => desktop.stop());

test("a draft's private file is marked, and is published only if it is ticked", async () => {
  home.write(`${home.cli("edit", "notes", "--path").path}/.env`, "COLOUR=blue\n");
  home.publish("notes", "At length.", "--dry-run");
  await window.select("notes");
  await window.click("Edit");
  await window.clickOn('.file-tree .item:has([aria-label="Private: .env is a file for credentials."])');
  await window.sees(".private-file", /stays out of versions/);
  await window.append("SIZE=2");
  await becomes(() => home.read(`${home.cli("edit", "notes", "--path").path}/.env`), /SIZE=2/);

  await window.click("Publish");
  await window.sees(".publish-changes", /\.env of notes is private/);
  await window.click(".env");
  await window.sees(".publish-new", /1 new file\.env/);
  await window.confirm("Publish v2");
  assert.deepEqual(filesOf("notes@2"), [".env", "SKILL.md"]);
});

test("a refused export names file and line, and goes through once the file is allowed", async () => {
  await window.command("Go to Skills");
  await window.select("deploy");
  await window.command("Export as a folder");
  await desktop.pick("Export deploy", home.folder("out"));
  await window.sees(".dialog", /Nothing has left.*setup\.md has what looks like a token.* on line 2/s);
  assert.equal(home.has("out/deploy"), false);
  await window.click("Allow…");
  await window.sees(".dialog", /your remote, teams, exports/);
  await window.click("Allow");
  await window.sees(".dialog", /setup\.md no longer holds it back/);
  await window.confirm("Try again");
  await window.sees(".toast", /Exported to.*SKILL\.md.*setup\.md/s);
  assert.match(home.read("out/deploy/setup.md"), /GITHUB_TOKEN/);
});

test("any file is purged from the Files tab, and where it has gone stays on screen", async () => {
  await window.click("Files", ".detail");
  await window.click("setup.md");
  await window.click("Purge setup.md from every version…");
  await window.sees(".dialog", /cannot be undone.*already gone to.*out\/deploy.*Change the secret.*v1.*v2/s);
  assert.deepEqual(filesOf("deploy@2"), ["SKILL.md", "setup.md"]);
  await window.click("Purge for good");
  await window.sees(".dialog", /^Purged setup\.md from deploy.*Change the secret/s);
  assert.equal(await window.count(".toast"), 0);
  await window.confirm("Done");
  assert.deepEqual([filesOf("deploy@1"), filesOf("deploy@2")], [["SKILL.md"], ["SKILL.md"]]);
  assert.match(home.read(".claude/skills/deploy/setup.md"), /GITHUB_TOKEN/);
});

test("a share shows what holds it back, and after a purge names the files that leave", async () => {
  home.cli("remote", "add", "acme", home.bare("team.git"), "--team", "--manual");
  await window.select("pager");
  await window.click("Overview", ".detail");
  await window.sees(".skill-notices", /may hold a secret, in setup\.md.*on line 2/s);
  await window.find(".sync-status");
  await window.command("Share with acme");
  await window.sees(".dialog", /held back.*on line 2/s);
  await window.click("Purge…");
  await window.click("Purge for good");
  await window.click("Done");
  await becomes(() => window.texts(".sent-files li"), ["SKILL.md"]);
  await window.confirm("Share");
  assert.doesNotMatch(home.run("git", "-C", "team.git", "log", "--patch"), /GITHUB_TOKEN/);
});

test("a remote's page shows what a sync held back, and syncs again once it is allowed", async () => {
  home.cli("purge", "notes", ".env", "--yes");
  home.cli("remote", "add", "mine", home.bare("mine.git"), "--manual");
  assert.throws(() => home.cli("sync", "mine"));
  const sent = () => home.run("git", "-C", "mine.git", "log", "--patch");
  assert.doesNotMatch(sent(), /GITHUB_TOKEN/);
  await window.command("Go to Remotes");
  await window.click("mine", "main");
  await window.sees("main .notice", /rota is held back.*on line 2/s);
  await window.click("Allow…", "main");
  await window.confirm("Allow");
  await becomes(sent, /GITHUB_TOKEN/);
  await window.gone("main .notice .notice");
});
