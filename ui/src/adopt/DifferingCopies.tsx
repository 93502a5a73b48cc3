import type { Unmanaged } from "../api/bindings";
import { CompareDialog, Comparison } from "../diff/CompareDialog";
import { Button } from "../kit/Button";
import { openDialog } from "../kit/dialogs";
import { Badge, Section, TwoLines } from "../kit/display";
import { CheckRow } from "../kit/inputs";
import { useShortPath } from "../kit/Path";
import { formatList } from "../text/format";
import { t } from "../text/i18n";
import { needsChoice } from "./choices";
import type { Adoption } from "./useAdoption";

type Props = { skill: Unmanaged; adoption: Adoption };

function Copy({ skill, adoption: { chosen, choose } }: Props) {
  const short = useShortPath();
  const { name, paths, differs_from, differs_from_installed } = skill;
  const [folder = ""] = paths;
  const own = t("This copy: {path}", { path: short(folder) });
  const compare = () =>
    openDialog(
      <CompareDialog
        title={t("Compare the copies of {name}", { name })}
        submit={{ label: t("Choose this copy"), run: () => choose([skill], true) }}
      >
        {differs_from_installed && (
          <Comparison operation="folder_diff" request={{ folder }} sides={[t("Installed"), own]} />
        )}
        {differs_from.map((against) => (
          <Comparison key={against} operation="folder_diff" request={{ folder, against }} sides={[against, own]} />
        ))}
      </CompareDialog>,
    );
  return (
    <li className="card-row">
      <CheckRow
        className="row grow agent-choice"
        label={short(folder)}
        checked={chosen.includes(skill)}
        onChange={(on) => choose([skill], on)}
      >
        <TwoLines
          title={name}
          marks={differs_from_installed && <Badge tone="warn">{t("another is installed")}</Badge>}
          text={formatList(paths.map(short))}
        />
      </CheckRow>
      <Button compact aria-label={t("Compare {path}", { path: short(folder) })} onClick={compare}>
        {t("Compare")}
      </Button>
    </li>
  );
}

export function DifferingCopies({ adoption }: { adoption: Adoption }) {
  const copies = adoption.skills.filter(needsChoice).sort((a, b) => a.name.localeCompare(b.name));
  if (copies.length === 0) return null;
  const notes = [
    copies.some(({ differs_from }) => differs_from.length > 0) &&
      t("Tick the copy that the Library should keep. The others stay in place, and show under Changes."),
    copies.some(({ differs_from_installed }) => differs_from_installed) &&
      t("If a skill of that name is installed already, the ticked copy shows as changes to it."),
  ];
  return (
    <Section title={t("Copies that differ")} text={notes.filter(Boolean).join(" ")}>
      <ul className="card">
        {copies.map((skill) => (
          <Copy key={skill.paths[0]} skill={skill} adoption={adoption} />
        ))}
      </ul>
    </Section>
  );
}
