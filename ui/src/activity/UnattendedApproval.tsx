import { act } from "../actions/act";
import { useRead } from "../api/queries";
import { Button } from "../kit/Button";
import { Badge, Section, TwoLines } from "../kit/display";
import { formatList, versionLabel } from "../text/format";
import { t } from "../text/i18n";

export function UnattendedApproval({ project }: { project: string }) {
  const asked = useRead("unattended", { project }, { fresh: true }).data;
  if (!asked) return null;
  const { skills, connections, approved } = asked;
  if (skills.length === 0)
    return <p className="soft">{t("No skill of this project writes, so it needs no approval.")}</p>;
  const decide = () => act("approve_unattended", { project, off: approved, seen: skills.map(({ tree }) => tree) });
  return (
    <Section
      title={t("These may write with nobody watching")}
      text={connections.length > 0 ? t("With the connections {names}.", { names: formatList(connections) }) : undefined}
      actions={
        <Button look={approved ? "plain" : "primary"} onClick={decide}>
          {approved ? t("Take back approval") : t("Approve")}
        </Button>
      }
    >
      <ul className="card">
        {skills.map(({ name, version, rights, tools, approved }) => (
          <li key={name} className="card-row">
            <TwoLines title={name} text={[versionLabel(version), ...rights.tools, ...tools].join(" · ")} />
            <Badge tone={approved ? "good" : "warn"}>{approved ? t("approved") : t("not approved")}</Badge>
          </li>
        ))}
      </ul>
    </Section>
  );
}
