import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { bucketOf } from "./support/bucket.js";
import { Desktop } from "./support/desktop.js";
import { Home } from "./support/home.js";
import { protect } from "./support/oversight.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
const ana = new Home();
let window;
let remote;

before(async () => {
  home.signAs("Ben");
  ana.signAs("Ana");
  remote = ana.bare("acme/skills.git");
  await desktop.start({ AWS_ACCESS_KEY_ID: "writer", AWS_SECRET_ACCESS_KEY: "open-sesame" });
  window = await desktop.begin();
});
after(async () => {
  await desktop.stop();
  ana.remove();
});

const delivered = (name) => home.read(`.claude/skills/${name}/SKILL.md`);
const inTeam = () => ana.run("git", "-C", remote, "ls-tree", "-r", "--name-only", "main");

test("a member joins, chooses a group, and gets what is marked for it", async () => {
  ana.cli("remote", "add", "acme", remote, "--team");
  ana.publish("rota", "Weekdays.");
  ana.publish("rota", "No weekends.", "--notes", "Shorter weeks");
  ana.cli("share", "rota", "--yes");
  ana.cli("team", "mark", "rota", "--for", "backend");
  assert.equal(await window.count(".sync-status"), 0);

  await window.command("Join a team");
  await window.fill("Address", remote);
  await window.confirm("Add and sync");
  await window.sees('[data-team-skill="rota"]', /v2 · Ana.*backend/);
  await window.click("Sync in the background");
  await window.click("backend", ".team-groups");
  await window.sees(".remote .notice", /acme would install rota/);
  await window.click("Install the team's recommended skills automatically");
  await becomes(() => delivered("rota"), /No weekends/);

  await window.gone(".remote :is(.notice, [aria-busy=true])");
  await window.clickOn('[data-team-skill="rota"] .medium');
  await window.sees(".group-row", /^acmeteam1$/m);
  await window.sees('.skill-row[data-skill="rota"]', /Ana/);
  await window.sees(".overview .facts", /Shorter weeks.*v2 · Ana/);
  await window.click("Who gets rota?");
  await window.click("Everyone");
  await window.click("backend");
  await window.confirm("Change the list");
  ana.cli("sync");
  assert.deepEqual(ana.cli("team").teams[0].skills[0].installed_for, ["everyone"]);
});

test("a withdrawn version stays only where it is pinned, and can be restored", async () => {
  await window.click("Versions");
  await window.click("Actions for v2");
  await window.click("Pin this version globally");
  await window.sees(".toast", /Pinned/);
  await window.click("Actions for v2");
  await window.click("Withdraw from acme…");
  await window.fill("Reason", "Skips weekends");
  await window.confirm("Withdraw");
  await window.sees(".timeline-withdrawal", /Skips weekendsWithdrawn by Ben/);
  await window.sees(".detail .notice", /keeps version 2 of rota/);
  assert.match(delivered("rota"), /No weekends/);
  await window.click("Follow latest", ".detail");
  await becomes(() => delivered("rota"), /Weekdays/);
  await window.sees(".timeline li:last-child", /v1.*Global/s);
  await window.click("Actions for v2");
  await window.click("Restore in acme");
  await becomes(() => delivered("rota"), /No weekends/);
});

test("nothing is shared before it is shown and agreed to", async () => {
  home.publish("diary", "Private.");
  home.publish("ledger", "Sums.", "--notes", "First sums");
  await window.command("Share a skill with acme");
  await window.click("ledger");
  await window.click("Continue");
  await window.sees(".dialog", /cannot be taken back.*1 version leaves this machine.*First sums.*SKILL\.md/s);
  assert.doesNotMatch(inTeam(), /ledger/);
  await window.confirm("Share");
  assert.match(inTeam(), /ledger/);
  assert.doesNotMatch(inTeam(), /diary/);

  await window.select("ledger");
  await window.sees(".timeline", /^v1acmeGlobalFirst sums[^v]*$/);
  await window.click("More actions");
  await window.click("Stop sharing with acme");
  await becomes(() => home.cli("show", "ledger").shared_with, []);
});

test("a site is exported, after showing what it would lose", async () => {
  const listed = () => JSON.parse(home.read("public/.well-known/agent-skills/index.json")).skills.map((it) => it.name);
  // With only one folder in it, the picker would complete the path to that one.
  home.folder("public/about");
  home.cli("site", "diary", "--to", home.folder("public"));
  await window.click("More actions");
  await window.click("Export as a static site…");
  await window.click("Choose a folder…");
  await desktop.pick("Choose the site's folder", home.path("public"));
  await window.sees(".dialog .notice", /taken off it.*diary/);
  assert.deepEqual(listed(), ["diary"]);
  await window.confirm("Export");
  assert.deepEqual(listed(), ["ledger"]);
});

test("a project is handed off through a bucket, and the file taken in elsewhere", async () => {
  const objects = new Map();
  desktop.answer = bucketOf(objects);
  for (const project of ["books", "sandbox"]) home.cli("project", "init", "--project", home.folder(project));
  home.cli("project", "add", "diary", "--project", home.path("books"));
  const handOff = async () => {
    await window.command("books");
    await window.click("More actions");
    await window.click("Hand off to a sandbox…");
  };
  await handOff();
  await window.click("Add a bucket…");
  await window.fill("Bucket and folder", "lab/library");
  await window.fill("Endpoint", desktop.outsideUrl);
  await window.confirm("Add and sync");
  await window.sees(".remote-status", /^Synced/);

  await handOff();
  await window.sees(".dialog .facts", /Privatediary v1/);
  await window.find(".dialog [type=submit]:disabled");
  assert.doesNotMatch([...objects.keys()].join(), /diary/);
  await window.click("Upload the private skills");
  await window.click("Save the file…");
  await desktop.pick("Save the hand-off file", home.path("job.json"));
  await window.sees(".toast", /job\.json/);
  assert.match([...objects.keys()].join(), /diary/);

  await window.command("Import a hand-off file");
  await desktop.pick("Choose a hand-off file", home.path("job.json"));
  await window.choose("Install them in", "sandbox");
  await window.confirm("Download and install");
  assert.match(home.read("sandbox/.claude/skills/diary/SKILL.md"), /Private/);
});

test("cleaning up packs the Library, and takes nothing from agents", async () => {
  await window.command("Clean up the Library");
  await window.sees(".dialog .facts", /Git objects to pack[1-9]/);
  await window.confirm("Clean up");
  assert.equal(home.cli("clean", "--dry-run").packed, 0);
  assert.match(delivered("rota"), /No weekends/);
});

test("a refused push becomes a pull request, and a teammate's version shows in Updates and Activity", async () => {
  const crew = ana.bare("crew.git");
  ana.cli("remote", "add", "crew", crew, "--team");
  ana.publish("shifts", "Early.");
  ana.cli("share", "shifts", "--to", "crew");
  home.cli("remote", "add", "crew", crew, "--team", "--manual");
  home.cli("sync", "crew");
  home.cli("install", "shifts");
  ana.publish("shifts", "Late.", "--notes", "Starts later");
  ana.cli("sync", "crew");
  protect(crew);

  await window.command("Check for updates");
  await window.sees('[aria-label="Update of shifts"]', /v2 · Ana.*Starts later/s);
  await window.click("Sync now", '[aria-label="Update of shifts"]');
  await becomes(() => delivered("shifts"), /Late/);
  await window.click("Activity");
  await window.sees(".team-change", /Ana made shifts v2.*Starts later/s);
  await window.click("Compare", ".team-change");
  await window.sees(".dialog", /Early.*Late/s);
  await window.confirm("Close");

  home.publish("handover", "Briefly.");
  await window.command("handover");
  await window.command("Share with crew");
  await window.sees(".sent-version", /v1/);
  await window.click("Share", ".dialog");
  await window.sees(".dialog [role=alert]", /must be made through a pull request/);
  await window.click("Send for review", ".dialog");
  await window.gone(".dialog");
  await window.sees(".toast", /Sent handover to crew for review.*Open pull request/s);
  await window.click("Overview");
  await window.click("crew", ".overview .facts");
  await window.sees("[data-pull-request]", /Add version 1 of handover.*waiting/s);
  await window.click("Dismiss", "[data-pull-request]");
  await window.gone("[data-pull-request]");
});
