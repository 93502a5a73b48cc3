/** Adding a skill that reaches beyond its folder. */
export async function whole(tour) {
  const { home } = tour;
  tour.loadCorpus();
  const body =
    "First read ../house-rules/SKILL.md, then [the guide](../../guides/tone.md).\n\nSee also ../calendar/SKILL.md.";
  home.skill("office/skills", "mail", "Sends the office's mail.", body);
  for (const name of ["house-rules", "calendar"]) home.skill("office/skills", name, "Helps in the office.", "Help.");
  home.write("office/guides/tone.md", "Be brief.");
  home.write("office/skills/mail/send.sh", "sh $CLAUDE_PLUGIN_ROOT/guides/tone.md");
  const window = await tour.begin();

  await window.click("Add source", ".sidebar");
  await window.fill("Address or path", home.path("office"));
  await window.click("Find skills");
  await window.click("All", ".found-list");
  await window.click("mail", ".found-list");
  await window.click("1 warning, 1 note", ".dialog-footer");
  await window.click("Show the paths");
  await tour.stop("companions", ".found-companions");
  await window.confirm("Add and install");
  await tour.stop("needs", '.detail[data-shown="mail"] .markdown');

  home.skill("office/skills", "mail", "Sends the office's mail.", `${body}\n\nUse ../postage/rates.sh.`);
  home.skill("office/skills", "postage", "Knows what a letter costs.", "Run rates.sh.");
  home.write("office/skills/postage/rates.sh", "echo 85");
  await window.command("Check for updates");
  await tour.stop("brings", '[aria-label="Update of mail"] .notice');
  await window.click("Apply update");
  await tour.stop("sibling-waits", ".toast");
}
