import { Key } from "selenium-webdriver";
import { Home, skillText } from "../support/home.js";

/** What comes from outside the window: a link, a dragged folder, a fault, another editor and a teammate's source. */
export async function interruptions(tour) {
  const { home, desktop } = tour;
  const [teammate, shared] = [new Home(), new Home()];
  tour.atEnd(() => [teammate, shared].map((other) => other.remove()));
  shared.skill("acme", "rota", "Plans the rota.", "Weekly.");
  teammate.cli("add", shared.commit("acme"));
  home.cli("project", "init", "--project", home.folder("app"));
  await tour.begin();

  await desktop.quit();
  const window = await desktop.launch("skillyard://add?source=acme%2Fskills");
  tour.window = window;
  await tour.glance("link");
  await desktop.drop(home.skill("shelf", "tea", "Brews tea.", "# Tea"), () => tour.stop("drop", ".drop-zone"));
  await tour.glance("dropped");

  const mend = await window.breakClock();
  await window.click("Activity", ".sidebar");
  await tour.stop("fault", "main .empty");
  await mend();

  const { path } = home.cli("new", "notes");
  await window.command("notes");
  await window.click("Edit", '.detail[data-shown="notes"]');
  await window.append(Key.END);
  await window.typeUnsaved("Mine.");
  home.write(`${path}/SKILL.md`, skillText("notes", "Keeps notes.", "# Theirs"));
  await tour.stop("save-clash", ".editor-text [role=alert]");
  await window.click("Keep my text");

  teammate.run("git", "clone", home.commit("app"));
  teammate.cli("project", "add", "rota", "--project", "app");
  home.run("git", "-C", "app", "pull", "--ff-only", teammate.commit("app"), "main");
  await window.command("Go to Projects");
  await tour.stop("new-source", "main .addresses");
  await window.clickOn(".status-bar .warn");
  await window.click("Sync project");
  await tour.glance("fetch", ".dialog .addresses");
}
