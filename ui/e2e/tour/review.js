import { Home } from "../support/home.js";
import { addNotes, protect, runRelay } from "../support/oversight.js";

/** Pull requests, a team's news, and runs that ask first. */
export async function review(tour) {
  const { home } = tour;
  const ana = new Home();
  tour.atEnd(() => ana.remove());
  home.signAs("Ben");
  ana.signAs("Ana");
  const acme = ana.bare("acme/skills.git");
  for (const member of [ana, home]) member.cli("remote", "add", "acme", acme, "--team", "--manual");
  ana.publish("on-call", "Weekdays.");
  ana.cli("share", "on-call");
  ana.cli("team", "require", "on-call");
  home.cli("sync");
  const stages = [{ id: "plan", skills: ["on-call"] }];
  home.write("app/skillyard.json", JSON.stringify({ id: "app", resources: { skills: ["on-call"] }, stages }));
  home.cli("project", "sync", "--project", "app");
  addNotes(home, "app");
  home.run("sh", "-c", "cd app && git init -q && git add -A");
  ana.publish("on-call", "Weekends too.", "--notes", "Covers weekends");
  ana.cli("sync");
  home.cli("sync");
  protect(acme);
  home.publish("rota", "Weekdays.");
  const window = await tour.begin();

  await window.command("rota");
  await window.command("Share with acme");
  await window.sees(".sent-version", /v1/);
  await window.click("Share", ".dialog");
  await tour.stop("refused", ".dialog [role=alert]");
  await window.click("Send for review", ".dialog");
  await window.sees(".toast", /for review/);
  await window.clickOn(".sync-status");
  await tour.stop("waiting", "[data-pull-request]");
  await tour.dismiss();
  await window.click("Who gets on-call?");
  await tour.glance("require");
  await window.clickOn("footer .accent");
  await tour.stop("team-update", ".diff-sides");
  await window.click("Activity");
  await tour.stop("who-changed", ".team-change");

  await window.command("notes");
  await window.clickOn(".facts .disclosure summary");
  await tour.stop("inputs", ".parameters");
  await window.command("app");
  await window.click("Run…");
  await window.choose("Stage", "Every stage, in order");
  await window.click("Unattended");
  await tour.stop("unattended", ".dialog .card-row");
  await window.confirm("Close");
  const { child, append } = await runRelay(home, "app");
  tour.atEnd(() => child.kill());
  void append({ text: "Ana covers the weekend of the 9th.", at: "end" });
  await tour.stop("write", ".write-arguments");
}
