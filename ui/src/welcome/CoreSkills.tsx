import { useList } from "../api/queries";
import { Section, TwoLines } from "../kit/display";
import { plural, t } from "../text/i18n";

/** What each is for, in fewer words than its description, which is written for agents. */
const purposes = (): Record<string, string> => ({
  "project-builder": t("Turns a request into a project, with skills and stages."),
  "skill-writer": t("Writes, checks and publishes skills with you."),
});

/** The built-in skills that choosing agents installs. */
export function CoreSkills() {
  const skills = (useList().data?.skills ?? []).filter(
    ({ origin, category, installed, shadowed_by }) =>
      origin === "builtin" && category === "core" && !installed && !shadowed_by,
  );
  if (skills.length === 0) return null;
  return (
    <Section
      title={plural(
        skills.length,
        "{count} built-in skill will be installed",
        "{count} built-in skills will be installed",
      )}
      text={t("Nothing else is installed, and you can disable these.")}
    >
      <ul className="card welcome-core">
        {skills.map(({ name, description }) => (
          <li key={name} className="card-row">
            <TwoLines title={name} text={purposes()[name] ?? description} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
