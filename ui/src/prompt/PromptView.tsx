import { useMemo, useState } from "react";
import { useRead } from "../api/queries";
import { Button } from "../kit/Button";
import { CheckRow, Field, SearchInput, TextArea } from "../kit/inputs";
import { Loaded } from "../kit/Loaded";
import { Pane } from "../kit/Pane";
import { usePreferences } from "../kit/preferences";
import { toggled } from "../kit/toggled";
import { useSettled } from "../kit/useSettled";
import { VirtualList } from "../kit/VirtualList";
import { matches } from "../text/format";
import { t } from "../text/i18n";
import { ComposedPrompt, hueOf } from "./ComposedPrompt";
import "./prompt.css";

export function PromptView() {
  const base = usePreferences((preferences) => preferences.basePrompt);
  const [filter, setFilter] = useState("");
  /** Null leaves the choice to the core: every active global skill. */
  const [activate, setActivate] = useState<string[] | null>(null);
  const read = useRead("compose", { base: useSettled(base, 150), activate }, { keep: true });
  const composed = useMemo(() => read.data?.parts.flatMap(({ skill }) => skill ?? []) ?? [], [read.data]);
  const active = activate ?? composed;
  const enabled =
    useRead("list", {}).data?.skills.filter((skill) => skill.enabled && matches(filter, skill.name)) ?? [];

  return (
    <>
      <Pane id="prompt" label={t("Prompt")} initial="clamp(240px, 20vw, 360px)" min={200}>
        <header className="bar">
          <h1>{t("Prompt")}</h1>
        </header>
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
                <Button compact look="ghost" onClick={() => setActivate(null)}>
                  {t("Reset")}
                </Button>
              )}
              <Button compact look="ghost" disabled={active.length === 0} onClick={() => setActivate([])}>
                {t("None")}
              </Button>
            </span>
            <SearchInput label={t("Filter skills")} value={filter} onChange={setFilter} />
          </div>
        </div>
        <VirtualList items={enabled} estimate={28} className="items">
          {({ name }) => (
            <CheckRow
              className="item"
              label={name}
              checked={active.includes(name)}
              onChange={(on) => setActivate(toggled(active, [name], on))}
            >
              <span className="clip grow">{name}</span>
              {composed.includes(name) && <span className="swatch" style={{ color: hueOf(composed.indexOf(name)) }} />}
            </CheckRow>
          )}
        </VirtualList>
      </Pane>
      <Loaded read={read}>{(answer) => <ComposedPrompt composed={answer} />}</Loaded>
    </>
  );
}
