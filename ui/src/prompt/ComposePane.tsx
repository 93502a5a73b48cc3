import { useState } from "react";
import { useList } from "../api/queries";
import { Button } from "../kit/Button";
import { CheckRow, Field, SearchInput, TextArea } from "../kit/inputs";
import { usePreferences } from "../kit/preferences";
import { toggled } from "../kit/toggled";
import { VirtualList } from "../kit/VirtualList";
import { matches } from "../text/format";
import { t } from "../text/i18n";
import { hueOf } from "./hues";

type Props = { activate: string[] | null; composed: string[]; onActivate: (names: string[] | null) => void };

export function ComposePane({ activate, composed, onActivate }: Props) {
  const base = usePreferences((preferences) => preferences.basePrompt);
  const [filter, setFilter] = useState("");
  const active = activate ?? composed;
  const enabled = useList().data?.skills.flatMap((skill) => (skill.enabled ? skill.name : [])) ?? [];
  // A match from the Library can be active without being enabled.
  const names = [...new Set([...enabled, ...active])].filter((name) => matches(filter, name));
  return (
    <>
      <div className="stack prompt-inputs">
        <Field label={t("Base prompt")}>
          <TextArea
            rows={6}
            value={base}
            placeholder={t("Your agent's own system prompt. Skills are added after it.")}
            onChange={(basePrompt) => usePreferences.setState({ basePrompt })}
          />
        </Field>
        <div className="field">
          <span className="row">
            <span className="grow">{t("Active skills")}</span>
            {activate && (
              <Button compact look="ghost" onClick={() => onActivate(null)}>
                {t("Reset")}
              </Button>
            )}
            <Button compact look="ghost" disabled={active.length === 0} onClick={() => onActivate([])}>
              {t("None")}
            </Button>
          </span>
          <SearchInput label={t("Filter skills")} value={filter} onChange={setFilter} />
        </div>
      </div>
      <VirtualList items={names} estimate={28} className="items">
        {(name) => (
          <CheckRow
            className="item"
            label={name}
            checked={active.includes(name)}
            onChange={(on) => onActivate(toggled(active, [name], on))}
          >
            <span className="clip grow">{name}</span>
            {composed.includes(name) && <span className="swatch" style={{ color: hueOf(composed.indexOf(name)) }} />}
          </CheckRow>
        )}
      </VirtualList>
    </>
  );
}
