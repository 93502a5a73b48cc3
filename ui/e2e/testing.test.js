import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { withTestedTea } from "./support/agent.js";
import { Desktop } from "./support/desktop.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
const reply = (value) => home.write("reply", JSON.stringify(value));
let window;
let draft;

before(async () => {
  await desktop.start();
  draft = withTestedTea(home);
  window = await desktop.begin();
  await window.select("tea");
  await window.click("Tests");
});
after(() => desktop.stop());

test("a test shows its cost first, then a verdict with outputs side by side, in Publish and on the timeline", async () => {
  await window.click("New task…");
  await window.fill("Prompt", "Steep a pot");
  await window.fill("Check 1", "Names a teapot");
  await window.confirm("Save");
  await window.click("Run a test…");
  await window.fill("Runs of each case", "1");
  await window.sees(".test-cost", /6 trigger cases, 1 task, up to 2 questions/);
  assert.equal(home.has("starts"), false);
  await window.click("Start 14 runs");
  await window.sees(".test-verdict", /Better: draft beats v1.*better: 7/);
  await window.sees(".test-cases", /0%0% to 39%.*100%61% to 100%.*Picked kettle/);
  await window.clickOn(".card + .card .run-marks .good");
  await window.sees(".test-sides section", /v1.*No idea.*\ndraft.*Warm the teapot.*cup.txt/);
  await window.confirm("Done");

  await window.click("Publish");
  await window.sees(".dialog .test-list", /Better: draft beats v1/);
  await window.confirm("Publish v2");
  await window.click("Versions");
  await window.sees(".timeline li:first-child", /Better: v2 beats v1 · Claude Code/);
});

test("drafted cases are chosen from, a test can be stopped, and a proposal arrives as a diff", async () => {
  const cases = ["HANG", "Infuse mint", "Infuse sage", "Not this"].map((prompt) => ({ prompt, should_trigger: true }));
  reply({ cases });
  await window.click("Tests");
  await window.click("Draft cases…");
  await window.click("Ask");
  await window.click("Not this");
  await window.confirm("Add 3 cases");
  await window.click("Run a test…");
  await window.choose("Compared with", "Nothing");
  await window.confirm("Start 30 runs");
  await becomes(() => home.read("starts"), /"prompt": "HANG"/);
  await window.sees(".status-bar", /Testing tea/);
  await window.click("Stop");
  await window.sees(".test-list li:first-child", /of 30 runs/);

  await window.click("Forget “HANG”");
  await becomes(() => home.cli("cases", "tea").cases.length, 9);
  assert.throws(() => home.cli("test", "tea", "--agent", "claude-code", "--triggers", "--runs", "1"), { status: 1 });
  reply({ description: "Steep leaves, or infuse herbs." });
  await window.click("Improve…");
  await window.fill("Runs of each case", "1");
  await window.click("Start 8 runs");
  await window.sees(".dialog", /Not enough runs.*better: 1.*infuse herbs/);
  await window.confirm("Take it into the draft");
  assert.match(home.read(`${draft}/SKILL.md`), /infuse herbs/);
});

test("an agent's model chooses among the matches", async () => {
  reply({ name: "kettle", reason: "It is about water." });
  await window.command("Match a request");
  await window.fill("Request", "steep leaves in water");
  await window.click("Ask…");
  await window.confirm("Ask");
  await window.sees(".match", /^kettleClaude Code chose it: It is about water/);
});
