import { Section } from "../kit/display";
import { type LanguageChoice, usePreferences } from "../kit/preferences";
import { Segmented } from "../kit/Tabs";
import { t } from "../text/i18n";
import { LANGUAGE_NAMES, type Language } from "../text/languages";

export function LanguageSettings() {
  const languages = (Object.keys(LANGUAGE_NAMES) as Language[]).map((id) => ({ id, label: LANGUAGE_NAMES[id] }));
  const choice = (
    <Segmented<LanguageChoice>
      label={t("Language")}
      value={usePreferences((preferences) => preferences.language)}
      onChange={(language) => usePreferences.setState({ language })}
      choices={[{ id: "system", label: t("System") }, ...languages]}
    />
  );
  return (
    <Section title={t("Language")} text={t("For this window. Skills stay as they are written.")} actions={choice} />
  );
}
