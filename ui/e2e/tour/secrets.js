import { madeUpToken } from "../support/home.js";

/** Private files, what is held back, and the two ways out. */
export async function secrets(tour) {
  const { home, desktop } = tour;
  tour.loadCorpus();
  const draft = home.cli("new", "deploy").path;
  home.write(`${draft}/references/setup.md`, "Sign in.\n");
  home.publish("deploy", "Ship it.");
  home.cli("remote", "add", "acme", home.bare("team.git"), "--team", "--manual");
  home.write(`${draft}/references/setup.md`, `Sign in.\nGITHUB_TOKEN=${madeUpToken("deploy")}\n`);
  home.write(`${draft}/.env`, "REGION=north\n");
  const window = await tour.begin();

  await window.command("deploy");
  await window.click("Edit", '.detail[data-shown="deploy"]');
  await window.clickOn('.file-tree .item:has([aria-label^="Private"])');
  await tour.stop("private-file", ".private-file");
  await window.click("Publish");
  await tour.stop("publish-private", ".publish-changes .notice");
  await window.click(".env");
  await window.find(".publish-new");
  await window.confirm("Publish v2");
  await tour.dismiss();
  await window.command("Go to Skills");
  await tour.stop("in-library", ".skill-notices .notice .notice");

  await window.command("Share with acme");
  await tour.glance("share-held", ".dialog .notice .notice");
  await window.command("Export as a folder");
  await desktop.pick("Export deploy", home.folder("out"));
  await tour.stop("held-back", ".dialog .notice");
  for (const isFirst of [true, false]) {
    await window.click("Allow…");
    if (isFirst) await tour.stop("allow", ".scrim ~ .scrim .dialog");
    await window.click("Allow");
    await window.gone(".scrim ~ .scrim");
  }
  await tour.stop("allowed", '.dialog .notice[data-tone="good"]');
  await window.confirm("Try again");
  await tour.stop("exported", ".toast .chips");
  await window.command("Share with acme");
  await tour.glance("share-files", ".sent-files");

  await window.click("Files", ".detail");
  await window.click(".env", ".detail");
  await tour.stop("files", ".files-tab .cm-content");
  await window.click("Purge .env from every version…");
  await tour.stop("purge", ".dialog .facts");
  await window.click("Purge for good");
  await window.sees(".dialog h2", /^Purged/);
  await tour.glance("purged", ".dialog .facts");
  await window.command("Language: 简体中文", "简体");
  await window.clickOn('.files-tab [title="references/setup.md"]');
  await window.clickOn('.files-tab [title="references/setup.md"] + .action');
  await tour.glance("purge-chinese", ".dialog .facts");
}
