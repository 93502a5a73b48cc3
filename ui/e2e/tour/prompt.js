/** What an agent sees, matching and composing. */
export async function prompt(tour) {
  const { home } = tour;
  tour.loadCorpus();
  const names = home
    .cli("list")
    .skills.filter(({ nested, shadowed_by }) => !nested && !shadowed_by)
    .map(({ id }) => id);
  home.cli("install", ...names.slice(0, 40), "--yes");
  home.cli("disable", names[0]);
  const window = await tour.begin();

  await window.click("Prompt", ".sidebar");
  await tour.stop("listing", ".listing-piece");
  await window.clickOn(".costs .item");
  await window.clickOn('.listing-piece[aria-current="true"] .button');
  await tour.glance("entry", ".dialog .facts");
  await window.fill("Try another limit", "4000");
  await tour.stop("over-budget", ".budget .warn");
  await window.click("Not listed");
  await tour.stop("unlisted", ".unlisted");
  await window.click("Notes");
  await tour.stop("notes", ".sight-notes");
  await window.click("Match a request");
  await tour.stop("match-empty", '[aria-label="Among the enabled skills"]');
  await window.fill("Request", "review this pull request");
  await window.click("Activate only these");
  await tour.stop("match", ".prompt-part");
  await window.click("Compose");
  await tour.stop("compose", ".prompt-inputs textarea");
}
