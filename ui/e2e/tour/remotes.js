import { bucketOf } from "../support/bucket.js";
import { Home } from "../support/home.js";

/** Syncing, several teams, sites and hand-offs. */
export async function remotes(tour) {
  const { home, desktop } = tour;
  const [ana, laptop] = [new Home(), new Home()];
  tour.atEnd(() => [ana.remove(), laptop.remove()]);
  home.signAs("Ben");
  ana.signAs("Ana");
  const [acme, own] = [ana.bare("acme/skills.git"), laptop.bare("library.git")];
  ana.cli("remote", "add", "acme", acme, "--team");
  ana.publish("on-call", "Weekdays.", "--notes", "Shorter weeks");
  ana.cli("share", "on-call", "--yes");
  ana.cli("team", "mark", "on-call", "--for", "backend");
  home.publish("rota", "Weekdays.");
  for (const machine of [home, laptop]) {
    machine.cli("remote", "add", "home", own);
    machine.cli("sync");
  }
  laptop.publish("rota", "Mondays.");
  laptop.cli("sync");
  home.publish("rota", "Sundays.");
  home.cli("sync");
  const stages = [{ id: "plan", skills: ["rota"] }];
  home.write("app/skillyard.json", JSON.stringify({ id: "app", resources: { skills: ["rota"] }, stages }));
  home.cli("project", "sync", "--project", "app");
  const bucket = bucketOf(new Map());
  desktop.answer = bucket;
  const window = await tour.begin({ AWS_ACCESS_KEY_ID: "writer", AWS_SECRET_ACCESS_KEY: "open-sesame" });

  await window.clickOn(".sync-status");
  await window.command("Check for problems");
  await tour.stop("forked", ".dialog .notice");
  await window.click("Keep the latest");
  await window.sees(".dialog", /All is in order/);
  await window.confirm("Close");
  await tour.stop("own", ".remote-status");

  await window.command("Join a team");
  await window.fill("Address", acme);
  await tour.stop("add-team", ".remote-kind");
  await window.confirm("Add and sync");
  await tour.stop("team", "[data-team-skill]");
  await tour.dismiss();
  await window.click("Who gets on-call?");
  await tour.glance("marks");
  await window.command("Join a team");
  await window.click("S3 bucket");
  await window.fill("Bucket and folder", "lab/library");
  await window.fill("Endpoint", desktop.outsideUrl);
  await tour.stop("add-bucket", ".remote-kind");
  await window.confirm("Add and sync");
  await window.sees('[aria-label="Remote lab"] .remote-status', /^Synced/);

  await window.command("rota");
  await window.command("Share with acme");
  await window.choose("Team", "lab");
  await tour.stop("share", ".sent-version");
  await window.confirm("Share");
  await window.command("Export as a static site");
  await window.click("Choose a folder…");
  await desktop.pick("Choose the site's folder", home.folder("public"));
  await tour.stop("site-plan", ".dialog .facts");
  await window.confirm("Export");
  await window.command("on-call");
  await tour.stop("team-skill", '.detail[data-shown="on-call"] .timeline-notes');
  await window.command("Withdraw from acme");
  await tour.glance("withdraw");

  home.publish("diary", "Private.");
  await window.command("app");
  await window.click("Stage plan");
  await window.click("Hand off to a sandbox…");
  await window.click("Add my global skills");
  await window.click("Upload the private skills");
  await tour.stop("handoff", ".dialog .facts");
  await window.click("Save the file…");
  await desktop.pick("Save the hand-off file", home.path("job.json"));
  await window.sees(".toast", /job\.json/);
  await window.command("Import a hand-off file");
  await desktop.pick("Choose a hand-off file", home.path("job.json"));
  await window.choose("Install them in", "The global folders");
  await tour.stop("take-handoff", ".dialog select");
  await window.confirm("Download and install");

  desktop.answer = (request) => request.socket.destroy();
  await window.command("Go to Remotes");
  await window.click("lab", "main");
  await window.click("Sync now");
  await tour.stop("offline", '.remote-status :is([data-state="offline"], [data-state="failed"])');
}
