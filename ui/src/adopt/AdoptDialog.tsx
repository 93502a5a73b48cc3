import { CircleCheck } from "lucide-react";
import type { Unmanaged } from "../api/bindings";
import { revealSkill } from "../app/navigation";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Badge, Empty, Section, TwoLines } from "../kit/display";
import { CheckRow } from "../kit/inputs";
import { Loaded } from "../kit/Loaded";
import { useShortPath } from "../kit/Path";
import { SkippedList } from "../sources/SkippedList";
import { formatList } from "../text/format";
import { plural, t } from "../text/i18n";
import { needsChoice } from "./choices";
import { DifferingCopies } from "./DifferingCopies";
import { countOf, FoundFacts } from "./FoundFacts";
import { FoundProjects } from "./FoundProjects";
import { type Adoption, useAdoption } from "./useAdoption";

export const openAdopt = () => openDialog(<AdoptDialog />);

function Found({ skill, adoption: { chosen, choose } }: { skill: Unmanaged; adoption: Adoption }) {
  const short = useShortPath();
  const { name, paths, source, version, local } = skill;
  const marks = (
    <>
      {paths.length > 1 && <Badge>{plural(paths.length, "{count} copy", "{count} identical copies")}</Badge>}
      {version && <Badge tone="good">{t("same as in the Library")}</Badge>}
      {source && <span className="clip grow small faint">{t("from {source}", { source: short(source) })}</span>}
    </>
  );
  const staying = local.length > 0 && t("stays local: {files}", { files: formatList(local) });
  return (
    <CheckRow className="card-row" label={name} checked={chosen.includes(skill)} onChange={(on) => choose([skill], on)}>
      <TwoLines title={name} marks={marks} text={[formatList(paths.map(short)), staying].filter(Boolean).join(" · ")} />
    </CheckRow>
  );
}

function AdoptDialog() {
  const adoption = useAdoption();
  const { read, skills, chosen, offered } = adoption;
  const plain = skills.filter((skill) => !needsChoice(skill));
  const ticked = chosen.filter((skill) => !needsChoice(skill)).length;
  const isEmpty = skills.length + offered.length === 0;

  async function run() {
    const adopted = await adoption.adopt();
    if (adopted?.skills[0]) revealSkill(adopted.skills[0].id);
    return adopted;
  }

  const label = plural(countOf(chosen), "Adopt {count} skill", "Adopt {count} skills");
  return (
    <Dialog
      size="medium"
      title={t("Adopt existing skills")}
      text={t("Nothing in their folders changes. Skillyard records each as a version, and shows what changes later.")}
      aside={
        plain.length > 1 && (
          <CheckRow
            className="row"
            label={t("All")}
            checked={ticked === plain.length}
            mixed={ticked > 0 && ticked < plain.length}
            onChange={(on) => adoption.choose(plain, on)}
          >
            {t("All")}
          </CheckRow>
        )
      }
      submit={isEmpty ? undefined : { label, disabled: chosen.length === 0 || adoption.isBehind, run }}
    >
      <Loaded read={read}>
        {({ skipped }) => (
          <>
            {isEmpty && (
              <Empty
                icon={CircleCheck}
                title={t("Nothing to adopt")}
                text={t("Your agents' and projects' folders hold no skill that Skillyard does not manage.")}
              />
            )}
            {skills.length > 0 && (
              <Section title={plural(countOf(skills), "Found {count} skill", "Found {count} skills")}>
                <FoundFacts skills={skills} />
              </Section>
            )}
            <FoundProjects adoption={adoption} />
            <DifferingCopies adoption={adoption} />
            {plain.length > 0 && (
              <Section title={t("Ready to adopt")}>
                <div className="card">
                  {plain.map((skill) => (
                    <Found key={skill.paths[0]} skill={skill} adoption={adoption} />
                  ))}
                </div>
              </Section>
            )}
            <SkippedList skipped={skipped} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
