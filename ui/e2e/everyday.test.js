import assert from "node:assert/strict";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import { desktopFor } from "./support/desktop.js";
import { becomes } from "./support/until.js";

const CORPUS = process.env.SKILLYARD_CORPUS;

async function publish(window, version, notes) {
  await window.fill("Notes", notes);
  await window.confirm(`Publish ${version}`);
}

async function everydayPath(desktop, { folder, count, name, words }) {
  const { home } = desktop;
  const delivered = (place) => home.read(`${place}/.claude/skills/${name}/SKILL.md`);
  const isGlobal = () => home.has(`.claude/skills/${name}`);
  let window = await desktop.begin();

  await window.click("Add source");
  await window.fill("Address or path", folder);
  await window.click("Find skills");
  await window.confirm(`Add ${count} to Library`);
  assert.ok((await window.rows()).length < 60, "only the rows on screen are drawn");

  const { category } = home.cli("show", name);
  const inCategory = home.cli("list", "--category", category).skills.map((skill) => skill.name);
  await window.click(category[0].toUpperCase() + category.slice(1), ".sidebar");
  await window.sees('.filter[aria-pressed="true"] .count', new RegExp(`^${inCategory.length}$`));
  await becomes(async () => (await window.rows()).filter((row) => !inCategory.includes(row)), []);

  await window.fill("Search skills", words);
  await window.gone(".group-row");
  await window.select(name);
  assert.equal(isGlobal(), false);
  await window.click(`Install ${name}`);
  await becomes(isGlobal, true);

  await window.click("Edit");
  await window.append(Key.ENTER, "## First edition");
  await window.sees(".preview h2", /First edition/);
  await window.click("Publish");
  await window.sees(".dialog ins", /First edition/);
  assert.doesNotMatch(delivered("."), /First edition/);
  await publish(window, "v1", "The first edition");
  assert.match(delivered("."), /First edition/);

  await window.click("Back to skills");
  await window.click("Projects", ".sidebar");
  for (const project of ["steady", "moving"]) {
    await window.click("Add a project");
    await desktop.pick("Choose a project", home.folder(project));
    await window.find(`[aria-label="Project ${project}"]`);
    await window.click("Add skills");
    await window.fill("Filter skills", name);
    await window.click(name);
    await window.confirm("Add 1 skill");
  }
  await window.click("steady");
  await window.find('[aria-label="Project steady"]');
  await window.choose(`Version for ${name}`, "Pin to v1");
  await becomes(() => JSON.parse(home.read("steady/skillyard.json")).resources.skills, [`${name}@1`]);

  await window.command(name);
  await window.sees(".detail-header", /v1/);
  await window.click("Edit");
  await window.append(Key.ENTER, "Second edition.");
  await window.press(Key.CONTROL, Key.ENTER);
  await window.sees('[aria-label="Who gets the new version"]', /moving/);
  await window.sees('[aria-label="Who keeps their version"]', /steady/);
  await publish(window, "v2", "The second edition");
  assert.match(delivered("moving"), /Second edition/);
  assert.doesNotMatch(delivered("steady"), /Second edition/);

  await window.click("Back to skills");
  await window.click("Enabled");
  await becomes(() => [isGlobal(), home.has(`steady/.claude/skills/${name}`)], [false, false]);
  await window.sees(".toast", /Disabled/);
  await window.click("Undo", ".toast:last-child");
  await window.sees(".toast", /Undone/);
  assert.equal(isGlobal(), true);
  const active = new RegExp(`Skills: ${home.cli("status").active.length} active`);
  await window.sees(".status-bar", active);

  window = await desktop.open();
  await window.sees(".status-bar", active);
  await window.command(name);
  await becomes(() => window.property("Enabled", "aria-checked"), "true");
  await window.click("Versions");
  await window.sees(".timeline li:nth-child(1)", /v2.*moving.*The second edition/s);
  await window.sees(".timeline li:nth-child(2)", /v1.*steady.*The first edition/s);
  await window.sees(".diff ins", /Second edition/);
  await window.click("Activity");
  await window.sees("main li:first-child", /Undone: Disabled/);
  assert.match(delivered("moving"), /Second edition/);
  assert.doesNotMatch(delivered("steady"), /Second edition/);
  assert.deepEqual(desktop.requests, []);
}

test("import, install, edit, publish, pin, undo and restart, with a small folder", async (t) => {
  const desktop = await desktopFor(t);
  const { home } = desktop;
  home.skill("shelf", "tide-tables", "Finds the tides for a harbour.", "# Tides", "category: research\n");
  home.skill("shelf", "star-charts", "Finds the stars overhead.", "# Stars", "category: research\n");
  home.skill("shelf", "harbour-fees", "Adds up harbour fees.", "# Fees", "category: data\n");
  await everydayPath(desktop, { folder: home.path("shelf"), count: 3, name: "tide-tables", words: "harbour" });
});

test("the same with 748 published skills", {
  skip: !CORPUS && "SKILLYARD_CORPUS does not name corpus.tar.xz",
}, async (t) => {
  const desktop = await desktopFor(t);
  const folder = desktop.home.folder("corpus");
  desktop.home.run("tar", "-xf", CORPUS, "-C", folder);
  await everydayPath(desktop, { folder, count: 748, name: "systematic-debugging", words: "systematic debugging" });
});
