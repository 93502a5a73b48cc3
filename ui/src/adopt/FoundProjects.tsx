import { Section, TwoLines } from "../kit/display";
import { CheckRow } from "../kit/inputs";
import { useShortPath } from "../kit/Path";
import { formatList } from "../text/format";
import { t } from "../text/i18n";
import type { Adoption } from "./useAdoption";

export function FoundProjects({ adoption: { offered, projects, chooseProject } }: { adoption: Adoption }) {
  const short = useShortPath();
  if (offered.length === 0) return null;
  return (
    <Section
      title={t("Projects with skills")}
      text={t("Your agents have worked in these. A ticked one becomes a project, and gets a skillyard.json.")}
    >
      <div className="card">
        {offered.map(({ path, skills }) => (
          <CheckRow
            key={path}
            className="card-row"
            label={short(path)}
            checked={projects.includes(path)}
            onChange={(on) => chooseProject(path, on)}
          >
            <TwoLines title={short(path)} text={formatList(skills)} />
          </CheckRow>
        ))}
      </div>
    </Section>
  );
}
