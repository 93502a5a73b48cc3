import { useRead } from "../api/queries";
import { pick } from "../api/shell";
import { Select } from "../kit/inputs";
import { useShortPath } from "../kit/Path";
import { t } from "../text/i18n";

/** No project's path, since those are absolute. */
const OTHER = "other";

type Props = { value: string | undefined; onChange: (project: string | undefined) => void };

export function ProjectSelect({ value, onChange }: Props) {
  const projects = useRead("projects", {}).data?.projects.filter(({ available }) => available) ?? [];
  const short = useShortPath();

  async function choose(choice: string) {
    if (choice !== OTHER) return onChange(choice || undefined);
    const folder = await pick("folder", t("Choose where the agent starts"));
    if (folder) onChange(folder);
  }

  return (
    <Select aria-label={t("Project")} title={t("Where the agent starts")} value={value ?? ""} onChange={choose}>
      <option value="">{t("No project")}</option>
      {projects.map(({ id, path }) => (
        <option key={path} value={path}>
          {id}
        </option>
      ))}
      {value && !projects.some(({ path }) => path === value) && <option value={value}>{short(value)}</option>}
      <option value={OTHER}>{t("Another folder…")}</option>
    </Select>
  );
}
