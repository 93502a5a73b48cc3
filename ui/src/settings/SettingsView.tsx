import { useRead } from "../api/queries";
import { Fact, Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { useShortPath } from "../kit/Path";
import { usePreferences } from "../kit/preferences";
import { Segmented } from "../kit/Tabs";
import { RemoteSettings } from "../remotes/RemoteSettings";
import { ServerSettings } from "../servers/ServerSettings";
import { t } from "../text/i18n";
import { UseSettings } from "../usage/UseSettings";
import { AccessSettings } from "./AccessSettings";
import { AgentSettings } from "./AgentSettings";
import { CleanUpSettings } from "./CleanUp";
import { ConnectionSettings } from "./ConnectionSettings";
import { LanguageSettings } from "./LanguageSettings";
import { LeavingSettings } from "./LeavingSettings";
import { ModelSettings } from "./ModelSettings";

export function SettingsView() {
  const read = useRead("agents", {});
  const model = useRead("model", {});
  const access = useRead("agent_access", {}, { fresh: true });
  const connections = useRead("connections", {});
  const overview = useRead("overview", {}).data;
  const short = useShortPath();
  const themes = (
    <Segmented
      label={t("Appearance")}
      value={usePreferences((preferences) => preferences.theme)}
      onChange={(theme) => usePreferences.setState({ theme })}
      choices={[
        { id: "system", label: t("System") },
        { id: "light", label: t("Light") },
        { id: "dark", label: t("Dark") },
      ]}
    />
  );
  return (
    <section className="column grow" aria-label={t("Settings")}>
      <header className="bar">
        <h1>{t("Settings")}</h1>
      </header>
      <div className="scroll grow">
        <div className="page stack loose">
          <Loaded read={read}>{({ agents }) => <AgentSettings agents={agents} />}</Loaded>
          {/* After the agents, which would otherwise push its buttons from under the pointer. */}
          {!read.isPending && <Loaded read={model}>{(answer) => <ModelSettings model={answer} />}</Loaded>}
          {!read.isPending && <Loaded read={access}>{(answer) => <AccessSettings access={answer} />}</Loaded>}
          {!read.isPending && <Loaded read={connections}>{(known) => <ConnectionSettings known={known} />}</Loaded>}
          {!read.isPending && <ServerSettings />}
          {!read.isPending && <RemoteSettings />}
          {!read.isPending && <CleanUpSettings />}
          {!read.isPending && <UseSettings />}
          <Section title={t("Appearance")} text={t("Light or dark, or as your system is set.")} actions={themes} />
          <LanguageSettings />
          <LeavingSettings />
          <Section title={t("About")}>
            <dl className="facts">
              <Fact label={t("Version")}>{overview?.version}</Fact>
              <Fact label={t("Library folder")}>{overview && short(overview.home)}</Fact>
            </dl>
          </Section>
        </div>
      </div>
    </section>
  );
}
