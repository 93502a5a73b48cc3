import { act } from "../actions/act";
import type { Skill } from "../api/bindings";
import { LabelledSwitch } from "../kit/Switch";
import { ids } from "../library/actions";
import { t } from "../text/i18n";

/** `skills` are installed. */
export function ManualSwitch({ skills }: { skills: Skill[] }) {
  const count = skills.filter(({ manual }) => manual).length;
  return (
    <LabelledSwitch
      label={t("Manual-only")}
      title={t("Only you can call it, by name. It takes no room in the model's prompt.")}
      on={count > 0 && count === skills.length}
      mixed={count > 0 && count < skills.length}
      disabled={skills.length === 0}
      onChange={(on) => act("set_manual", { skills: ids(skills), on })}
    />
  );
}
