import { act } from "../actions/act";
import { type Choice, distinct, labelChoice } from "../detail/timeline";
import { Select } from "../kit/inputs";
import { t } from "../text/i18n";

/** Without a project, it is about the global folders. */
type Props = { label: string; skill: string; project: string | null; pin: string | null; versions: Choice[] };

export function PinSelect({ label, skill, project, pin, versions }: Props) {
  return (
    <Select
      className="pin-select"
      aria-label={label}
      value={pin ?? ""}
      onChange={(version) => act("pin", { skill, project, version: version || null })}
    >
      <option value="">{t("Follow latest")}</option>
      {distinct([...versions, ...(pin ? [labelChoice(pin)] : [])]).map(({ value, label: version }) => (
        <option key={value} value={value}>
          {t(value === pin ? "Pinned to {version}" : "Pin to {version}", { version })}
        </option>
      ))}
    </Select>
  );
}
