import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
const listed = () => window.texts(".costs .medium");
const lists = (name, expected = true) => becomes(async () => (await listed()).includes(name), expected);
const number = (value) => value.toLocaleString("en");
let window;

before(async () => {
  await desktop.start({ CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: "1" });
  home.skill(".claude/skills", "old-habit", "Was here <b>first</b>. Use when asked.", "# Habit");
  home.skill(".claude/skills", "shy", "Hides. Use when asked.", "# Shy", "disable-model-invocation: true\n");
  home.skill(".codex/skills", "elsewhere", "Lives with another agent. Use when asked.", "# Elsewhere");
  home.cli("agents", "use", "claude-code");
  home.cli("install", "translate", "pdf-extract", "web-research", "code-review");
  window = await desktop.begin(1280, 1000);
});
after(() => desktop.stop());

test("the status bar opens the agent's exact listing, and a tight budget shows what gives way", async () => {
  const sight = home.cli("prompt", "--agent", "claude-code", "--global");
  await window.click(`${number(sight.tokens)} tokens listed`);
  await becomes(async () => (await window.texts(".listing pre")).join("\n"), sight.text.trim());
  await window.sees(".sight-summary", new RegExp(`Checked against Claude Code ${sight.checked_version}`));
  await window.sees('.costs [title="old-habit"]', /unmanaged/);
  await window.sees(".pane-note", /o200k_base, so an estimate/);

  await window.fill("Try another limit", "600");
  const { skills } = home.cli("prompt", "--agent", "claude-code", "--global", "--budget", "600");
  const dropped = skills.filter(({ fit }) => fit === "dropped");
  await window.sees(".budget", new RegExp(`of 600 characters.*Description dropped${dropped.length}`));
  await window.click(`About ${dropped[0].name}`);
  await window.sees(".dialog", /Sees it\. Description dropped.*over budget/);
  await window.click("Close");

  await window.choose("Agent", "Cursor");
  await window.sees(".sight-summary", /Generic estimate/);
  await window.choose("Agent", "Claude Code");
});

test("each skill that is not listed has its reason, and its fix works", async () => {
  home.cli("disable", "translate");
  await lists("translate", false);
  await window.click("Not listed");
  await window.sees('.unlisted[aria-label="shy"]', /disable-model-invocation/);
  await window.sees('.unlisted[aria-label="elsewhere"]', /\.codex\/skills/);
  await window.click("Enable", '.unlisted[aria-label="translate"]');
  await lists("translate");
  assert.equal(home.has(".claude/skills/translate/SKILL.md"), true);
});

test("a project and its stage change the listing", async () => {
  const skills = ["pdf-extract", "web-research"];
  const stages = [{ id: "gather", skills: ["web-research"] }];
  home.write("report/skillyard.json", JSON.stringify({ format: 1, id: "report", resources: { skills }, stages }));
  for (const skill of skills) home.cli("global", skill, "off");
  home.cli("project", "sync", "--project", "report");
  await lists("pdf-extract", false);
  await window.choose("Project", "report");
  await lists("pdf-extract");
  await window.choose("Stage", "gather");
  await lists("pdf-extract", false);
  await lists("web-research");
});

test("the detail pane gives a skill's cost, and says why an agent does not see it", async () => {
  await window.click("Skills", ".sidebar");
  await window.select("fact-check");
  await window.sees(".overview .facts", /\d+ in every request, and [\d,]+ more when used/);
  await window.click("Why doesn't the agent see this?");
  await window.sees(".answer", /Claude CodeDoes not see it.*not installed/);
  await window.click("Install", ".answer");
  await window.sees(".answer", /Claude CodeSees it/);
  assert.equal(home.has(".claude/skills/fact-check/SKILL.md"), true);
});
