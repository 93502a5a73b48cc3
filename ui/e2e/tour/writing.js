import { Key } from "selenium-webdriver";
import { skillText } from "../support/home.js";
import { becomes } from "../support/until.js";

const DESCRIPTION =
  "Brews green, black and herbal tea at the right heat. Use when the user asks how to make a pot of tea, how long to steep it, or which leaves to buy.";

const BODY = [
  "# Tea",
  "> [!WARNING]\n> The pot is hot.",
  "```mermaid\ngraph LR\n  Boil --> Steep --> Pour\n```",
  "- [x] Warm the pot\n- [ ] Add [the leaves](leaves.md)",
  '```python\ndef minutes(kind):\n    return 2 if kind == "green" else 4\n```',
  "<example>\nUser: A pot of green, please.\nAgent: Two minutes.\n</example>",
].join("\n\n");

/** A draft in the user's own repository, its earlier states, an outside edit, and a change sent upstream. */
export async function writing(tour) {
  const { home } = tour;
  tour.loadCorpus();
  const file = home.write("code/skills/tea/SKILL.md", skillText("tea", DESCRIPTION, BODY));
  home.write("code/skills/tea/leaves.md", "# Leaves\n\nOne spoon for the pot.\n");
  home.skill("bakery", "bread", "Bakes bread.", "# Bread");
  home.cli("add", home.commit("bakery"), "--install");
  home.write(".gitconfig", "[user]\nname = Ann\nemail = ann@example.org\n");
  const window = await tour.begin();

  await window.press(Key.CONTROL, "n");
  await tour.glance("templates");
  await window.command("Write in a folder of mine…");
  await tour.desktop.pick("Choose a skill's folder", home.path("code/skills"));
  await window.resize(1000, 700);
  await window.fill("New request", `how long do I steep green tea${Key.ENTER}`);
  await window.fill("New request", `book a flight${Key.ENTER}`);
  await window.find(".diagram img");
  await window.capture(`${tour.prefix}-1000x700.png`);
  await tour.stop("own-folder", ".diagram img");
  await window.append("See lea");
  await window.press(Key.CONTROL, "f");
  await window.type("pot", Key.ENTER);
  await tour.stop("find", ".found-elsewhere");
  await window.type(Key.ESCAPE);

  await becomes(() => home.read(file), /See lea/);
  await window.typeUnsaved("ves.md");
  home.write(file, home.read(file).replace("See lea", "Enjoy."));
  await tour.stop("clash", ".clash");
  await window.click("Keep my text");
  await window.click("Earlier states");
  await tour.glance("states", ".dialog .diff");
  home.write(file, home.read(file).replace("name: tea", "name: chai"));
  await window.click("Rename the skill…", ".text-problems");
  await tour.glance("rename");
  home.skill("code/skills", "toast", "Makes toast.", "# Toast");
  await window.click("1 change");
  await tour.stop("neighbour", "main h1");

  await window.command("bread");
  await window.sees(".detail-header", /bread/);
  await window.click("Edit");
  await window.append("Let it rise.");
  await window.command("Send the change upstream…");
  await tour.stop("upstream", ".dialog .diff");
  await window.fill("Commit message", "Let it rise");
  await window.click("Push a branch");
  await window.sees(".dialog", /Pushed the branch/);
  await tour.glance("pushed");
}
