import assert from "node:assert/strict";
import path from "node:path";
import { after, before, test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { skillText } from "./support/home.js";
import { modelFiles } from "./support/model.js";
import { becomes, until } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
const ranked = () => window.texts(".match .medium");
const verdicts = () => window.texts(".requests .verdict .row");
let window;

function write(name, ...content) {
  home.write(`${home.cli("edit", name, "--path").path}/SKILL.md`, skillText(name, ...content));
}

before(async () => {
  await desktop.start();
  const header = "triggers: forecast\nrequired_tools: barometer-cli\n";
  home.skill("mine", "weather", "Says whether to take an umbrella. Use when going out.", "# Weather", header);
  home.skill("mine", "sales", "Predicts revenue. Use when planning a quarter.", "# Sales", "triggers: forecast\n");
  home.cli("add", home.path("mine"), "--install");
  window = await desktop.begin();
});
after(() => desktop.stop());

test("a request ranks skills, which are activated in the composed prompt", async () => {
  await window.command("Match a request");
  await window.sees("main .notice", /trigger "forecast" is shared/);
  await window.sees("main .notice", /barometer-cli is required by weather/);

  await window.fill("Request", "the forecast for my umbrella");
  await window.sees(".match", /weather.*Trigger: forecast/);
  await window.click("Activate weather");
  await becomes(() => window.texts(".prompt-part h3"), ["weather"]);
  await becomes(() => window.texts(".prompt-summary .missing"), ["barometer-cli (missing)"]);

  await window.fill("Request", "翻译");
  await window.click("Try the whole Library");
  await window.sees(".match", /^translatenot enabled/);
  await window.click("Activate only these");
  await window.sees(".prompt-part h3", /^translate/);
});

test("the sentence model is downloaded on request, matches by meaning, and is deleted", async () => {
  const files = modelFiles("umbrella", "brolly");
  let slow;
  desktop.answer = ({ url }, response) => {
    const file = files[path.basename(url)];
    if (slow || !url.endsWith(".safetensors")) return response.end(file);
    slow = response.writeHead(200, { "content-length": 480e6 });
    const trickle = setInterval(() => slow.write(Buffer.alloc(1e4)), 50);
    slow.on("close", () => clearInterval(trickle));
  };
  await window.click("Enabled");
  await window.fill("Request", "brolly");
  await window.sees("main .empty", /No skill matches/);
  await window.click("Match by meaning too");
  assert.deepEqual(desktop.requests, []);

  await window.click("Download 570 MB");
  await window.find('[role="progressbar"][aria-valuenow]');
  await window.click("Stop");
  await until("the download to be given up", () => slow.destroyed);
  await window.click("Download 570 MB");
  await window.sees(".toast", /Turned on matching by meaning/);
  await window.command("Match a request");
  await window.fill("Request", "brolly");
  await becomes(ranked, ["weather"]);
  await window.sees(".match", /Close in meaning/);

  await window.click("Settings", ".sidebar");
  await window.click("Delete the download…");
  await window.confirm("Delete");
  await becomes(() => window.property("Download 570 MB", "type"), "button");
  assert.equal(home.cli("model").downloaded, false);

  for (const [name, content] of Object.entries(files)) home.write(`own-model/${name}`, content);
  await window.click("Choose a folder…");
  await desktop.pick("Choose a sentence model", home.path("own-model"));
  await window.sees('[aria-label="Matching by meaning"]', /~\/own-model/);
  await window.click("Turn off");
  await becomes(() => home.cli("model").folder, null);
});

test("saved requests compare two versions, and Publish shows what the draft breaks", async () => {
  home.cli("new", "brew");
  write("brew", "Brews green tea. Use when making tea.", "# Brew");
  home.cli("publish", "brew");
  await window.click("Skills", ".sidebar");
  await window.select("brew");
  await window.click("Tests");
  await window.fill("New request", "green tea");
  await window.click("Should match", ".new-request");
  await becomes(verdicts, ["Rank 1", "Rank 1"]);
  await window.fill("New request", "espresso coffee");
  await window.click("Should not");
  await becomes(verdicts, ["Rank 1", "Rank 1", "No match", "No match"]);

  write("brew", "Pulls espresso coffee. Use when making coffee.", "# Brew");
  await becomes(verdicts, ["Rank 1", "No match", "No match", "Rank 1"]);
  await window.click("Publish");
  await window.sees(".dialog .requests th", /v1: 2 of 2\ndraft: 0 of 2/);
  await window.confirm("Publish v2");
  await window.sees(".requests th", /v1: 2 of 2\nv2: 0 of 2/);

  await window.click("Should not match");
  await window.sees(".requests th", /v2: 1 of 2\ndraft: 1 of 2/);
  await window.click("Forget “green tea”");
  await window.choose("Compare from", "v2");
  await window.choose("Compare to", "v1");
  await becomes(verdicts, ["Rank 1", "No match"]);
});

test("lint's warnings show at their line in the editor, and one click mends each", async () => {
  const { path: draft } = home.cli("new", "knots");
  const text = skillText("knots", "Ties knots. Use when rigging.", "# Knots", "triggers: bowline\n");
  home.write(`${draft}/SKILL.md`, text);
  await window.select("knots");
  await window.click("Edit");
  await window.sees(".text-problems", /Line 4.*bowline/);
  await window.find(".cm-lint-marker-warning");
  for (let left = await window.count(".text-problems li"); left > 0; left--) {
    await window.click("Fix", ".text-problems");
    await becomes(() => window.count(".text-problems li"), left - 1);
  }
  await becomes(() => home.read(`${draft}/SKILL.md`), /description:.*bowline.*\nmetadata:\n +triggers/);
});
