import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { skillText } from "./support/home.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
let window;

before(async () => {
  home.skill("tools", "deploy", "Deploys.", "Ship it.", "access: write\nallowed-tools: Bash(git:*)\n");
  home.skill("tools", "plain", "Explains.", "Explain it.");
  home.write(`${home.skill("tools", "tidy", "Tidies.", "Tidy it.")}/scripts/tidy.sh`, "#!/bin/sh\necho tidied\n");
  home.cli("add", home.commit("tools"));
  home.cli("project", "init", "--project", home.folder("app"));
  window = await (await desktop.start()).begin();
});
after(() => desktop.stop());

const delivered = (name, scope = "app") => home.read(`${scope}/.claude/skills/${name}/SKILL.md`);
const closes = (name) => window.gone(`.approval[aria-label="${name}"]`);

test("the Library marks and filters by access, together with the other filters", async () => {
  await window.clickOn('[aria-label="Sources"] .with-action .filter');
  await becomes(window.rows, ["deploy", "plain", "tidy"]);
  await window.find('[data-skill="deploy"] [aria-label="Writes"]');
  await window.find('[data-skill="tidy"] [aria-label="May write"]');
  await window.click("Filter and sort");
  await becomes(() => window.texts("[role=menu] .count"), ["1", "1", "1"]);
  await window.click("May write");
  await becomes(window.rows, ["tidy"]);
  await window.sees(".list-bar", /Library1/);
  await window.click("Clear filter: May write");
  await becomes(window.rows, ["deploy", "plain", "tidy"]);
});

test("skills that write or may write are shown before a project gets them", async () => {
  await window.click("Projects");
  await window.click("Add skills");
  for (const name of ["deploy", "plain", "tidy"]) {
    await window.fill("Filter skills", name);
    await window.click(name);
  }
  await window.click("Add 3 skills");
  await becomes(() => window.texts(".approval h3"), ["deploy", "tidy"]);
  await window.sees(".approval", /Writes.*Bash\(git:\*\).*app.*May write.*scripts\/tidy\.sh/s);
  await window.sees(".enforcement", /The agent, not Skillyard, enforces/);
  await window.click("See the files", '.approval[aria-label="tidy"]');
  await window.click("tidy.sh");
  await window.sees(".cm-content", /echo tidied/);
  await window.click("Close");
  await window.gone(".version-files");
  await window.click("Cancel");
  await closes("deploy");
  assert.doesNotMatch(home.read("app/skillyard.json"), /deploy|plain|tidy/);

  await window.click("Add 3 skills");
  await window.confirm("Approve");
  assert.match(delivered("deploy") + delivered("plain") + delivered("tidy"), /Ship it.*Explain it.*Tidy it/s);
  await window.click("deploy", '[aria-label="Project app"]');
  await window.sees(".overview .facts", /Approved.* in app/s);
});

test("the user's own version needs no approval, and one that builds on an agent's does", async () => {
  const draft = `${home.cli("new", "notes").path}/SKILL.md`;
  const write = (body, header) => home.write(draft, skillText("notes", "Keeps notes.", body, header));
  write("First");
  home.cli("publish", "notes");
  home.cli("project", "add", "notes", "--project", "app");
  const both = () => [delivered("notes", "."), delivered("notes")].map((text) => text.trim().split("\n").at(-1));

  write("Mine", "allowed-tools: Grep\n");
  await window.select("notes");
  await window.click("Publish");
  await window.sees('[aria-label="Who gets the new version"]', /Global.*app/s);
  await window.confirm("Publish v2");
  assert.deepEqual(both(), ["Mine", "Mine"]);

  write("Second", "allowed-tools: Read\n");
  await home.publishAsProgram("notes");
  await window.sees(".skill-notices", /asks for more/);
  assert.deepEqual(both(), ["Mine", "Mine"]);

  await window.click("1 to approve");
  await window.sees(".approval", /Global, app/);
  await window.click("See the changes");
  await window.sees(".dialog .diff ins", /allowed-tools: Read/);
  await window.click("Close");
  await window.confirm("Approve");
  await becomes(both, ["Second", "Second"]);

  write("Almost", "allowed-tools: Read Edit\n");
  await home.publishAsProgram("notes");
  write("Third", "allowed-tools: Read Edit\n");
  await window.click("Publish");
  await window.sees('[aria-label="Who keeps their version until you approve"]', /Global.*app/s);
  await becomes(() => window.texts('.dialog [data-new="true"]'), ["Editnew"]);
  await window.click("Approve what it asks for");
  await window.sees('[aria-label="Who gets the new version"]', /Global.*app/s);
  await window.confirm("Publish v5");
  assert.deepEqual(both(), ["Third", "Third"]);
});

test("an update tells what more it asks for, and a pin to it asks first", async () => {
  home.skill("tools", "plain", "Explains.", "Rewrite it.", "access: write\n");
  home.commit("tools");
  await window.command("Check for updates");
  await window.sees("main .notice", /asks for more.*Writes/s);
  await window.click("Apply update");
  await window.click("Projects");
  await window.sees("main .notice", /plain asks for more/);
  const [newest] = home.cli("project", "list").projects[0].skills.find(({ name }) => name === "plain").versions;
  await window.choose("Version for plain", `Pin to ${newest}`);
  await window.sees(".dialog h2", /plain asks for more/);
  assert.match(delivered("plain"), /Explain it/);
  await window.confirm("Approve");
  await becomes(() => delivered("plain"), /Rewrite it/);
});
