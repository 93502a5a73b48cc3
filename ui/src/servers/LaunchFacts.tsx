import type { ServerLaunch } from "../api/bindings";
import { Fact } from "../kit/display";
import { t } from "../text/i18n";
import { commandLine, lines } from "./launchForm";

/** Lines of a `dl.facts`. Nothing is cut short: this is what the user approves. */
export function LaunchFacts({ launch }: { launch: ServerLaunch }) {
  const code = (text: string | null) => text && <code className="plain-text">{text}</code>;
  return (
    <>
      <Fact label={t("Runs")}>{code(commandLine(launch))}</Fact>
      <Fact label={t("In")}>{code(launch.folder)}</Fact>
      <Fact label={t("Variables")}>{code(lines(launch.variables, "=").join("\n"))}</Fact>
      <Fact label={t("URL")}>{code(launch.url)}</Fact>
      <Fact label={t("Headers")}>{code(lines(launch.headers, ": ").join("\n"))}</Fact>
      <Fact label={t("Connection")}>{launch.connection}</Fact>
    </>
  );
}
