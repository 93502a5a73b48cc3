import { useMemo, useState } from "react";
import { useRead } from "../api/queries";
import { navigate, useNavigation } from "../app/navigation";
import { Loaded } from "../kit/Loaded";
import { Pane } from "../kit/Pane";
import { usePreferences } from "../kit/preferences";
import { Segmented } from "../kit/Tabs";
import { useSettled } from "../kit/useSettled";
import { MatchPane } from "../matching/MatchPane";
import { ConflictsPage } from "../organising/ConflictsPage";
import { SightPage } from "../sight/SightPage";
import { t } from "../text/i18n";
import { ComposedPrompt } from "./ComposedPrompt";
import { ComposePane } from "./ComposePane";
import "./prompt.css";

/** Skills are activated by matching a request or by hand, in one prompt. */
function Composer({ byRequest }: { byRequest: boolean }) {
  const base = usePreferences((preferences) => preferences.basePrompt);
  /** Null leaves the choice to the core: every active global skill. */
  const [activate, setActivate] = useState<string[] | null>(byRequest ? [] : null);
  const read = useRead("compose", { base: useSettled(base, 150), activate }, { keep: true });
  const composed = useMemo(() => read.data?.parts.flatMap(({ skill }) => skill ?? []) ?? [], [read.data]);
  return (
    <div className="columns grow">
      <Pane id="prompt" label={t("Skills to activate")} initial="clamp(300px, 24vw, 460px)" min={240}>
        {byRequest ? (
          <MatchPane active={activate ?? composed} onActivate={setActivate} />
        ) : (
          <ComposePane activate={activate} composed={composed} onActivate={setActivate} />
        )}
      </Pane>
      <Loaded read={read}>{(answer) => <ComposedPrompt composed={answer} />}</Loaded>
    </div>
  );
}

export function PromptView() {
  const mode = useNavigation((state) => state.promptMode);
  return (
    <section className="column grow" aria-label={t("Prompt")}>
      <header className="bar prompt-bar">
        <h1>{t("Prompt")}</h1>
        <Segmented
          label={t("Prompt")}
          value={mode}
          onChange={(promptMode) => navigate({ promptMode })}
          choices={[
            { id: "listing", label: t("What the agent sees") },
            { id: "match", label: t("Match a request") },
            { id: "conflicts", label: t("Conflicts") },
            { id: "compose", label: t("Compose") },
          ]}
        />
      </header>
      {mode === "listing" && <SightPage />}
      {mode === "conflicts" && <ConflictsPage />}
      {(mode === "match" || mode === "compose") && <Composer byRequest={mode === "match"} />}
    </section>
  );
}
