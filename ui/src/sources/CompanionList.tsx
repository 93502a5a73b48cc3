import type { Companion } from "../api/bindings";
import { CheckRow } from "../kit/inputs";
import { t } from "../text/i18n";

type Props = { companions: Companion[]; onChange: (companion: Companion, on: boolean) => void };

/** The skills that the chosen ones refer to. */
export function CompanionList({ companions, onChange }: Props) {
  if (companions.length === 0) return null;
  return (
    <section className="column found-companions" aria-label={t("Add these too")}>
      <h3 className="found-heading">{t("Add these too")}</h3>
      <div className="scroll">
        {companions.map((companion) => {
          const { name, path, of, needed, taken } = companion;
          return (
            <CheckRow
              key={path}
              className="item"
              label={name}
              checked={taken}
              onChange={(on) => onChange(companion, on)}
            >
              <span className="clip grow">{name}</span>
              <span className="clip faint">
                {needed ? t("needed by {name}", { name: of }) : t("mentioned in {name}", { name: of })}
              </span>
            </CheckRow>
          );
        })}
      </div>
    </section>
  );
}
