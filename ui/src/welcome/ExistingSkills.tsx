import { DifferingCopies } from "../adopt/DifferingCopies";
import { countOf, FoundFacts } from "../adopt/FoundFacts";
import { FoundProjects } from "../adopt/FoundProjects";
import type { Adoption } from "../adopt/useAdoption";
import { Chips, Section } from "../kit/display";
import { CheckRow } from "../kit/inputs";
import { firstFew } from "../text/format";
import { plural, t } from "../text/i18n";

type Props = { adoption: Adoption; adopts: boolean; onAdopts: (on: boolean) => void };

export function ExistingSkills({ adoption, adopts, onAdopts }: Props) {
  const { skills, offered } = adoption;
  if (skills.length + offered.length === 0) return null;
  const names = [...new Set(skills.map(({ name }) => name))];
  const title =
    skills.length > 0
      ? plural(countOf(skills), "{count} skill is already there", "{count} skills are already there")
      : t("Your projects have skills already");
  // A tick below would do nothing while adopting is off, so it turns that on.
  const eager: Adoption = {
    ...adoption,
    choose(some, on) {
      adoption.choose(some, on);
      if (on) onAdopts(true);
    },
    chooseProject(path, on) {
      adoption.chooseProject(path, on);
      if (on) onAdopts(true);
    },
  };
  return (
    <>
      <Section title={title}>
        <div className="card">
          <CheckRow className="card-row" label={t("Adopt them now")} checked={adopts} onChange={onAdopts}>
            <span className="column">
              <span className="medium">{t("Adopt them now")}</span>
              <span className="small faint">
                {t(
                  "Skillyard keeps a version of each, and changes nothing in their folders. You can undo this, or do it later.",
                )}
              </span>
            </span>
          </CheckRow>
          {skills.length > 0 && (
            <div className="stack tight welcome-found">
              <Chips items={firstFew(names, 12)} />
              <FoundFacts skills={skills} />
            </div>
          )}
        </div>
      </Section>
      <FoundProjects adoption={eager} />
      <DifferingCopies adoption={eager} />
    </>
  );
}
