import { act } from "../actions/act";
import { Select } from "../kit/inputs";
import { versionLabel } from "../text/format";
import { t } from "../text/i18n";

/** Without a project, it is about the global link. */
type Props = { label: string; skill: string; project: string | null; pin: string | null; versions: string[] };

export function PinSelect({ label, skill, project, pin, versions }: Props) {
  return (
    <Select
      className="pin-select"
      aria-label={label}
      value={pin ?? ""}
      onChange={(version) => act("pin", { skill, project, version: version || null })}
    >
      <option value="">{t("Follow latest")}</option>
      {[...new Set([...versions, ...(pin ? [pin] : [])])].map((version) => (
        <option key={version} value={version}>
          {t(version === pin ? "Pinned to {version}" : "Pin to {version}", { version: versionLabel(version) })}
        </option>
      ))}
    </Select>
  );
}
