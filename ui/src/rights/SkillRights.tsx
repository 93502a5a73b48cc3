import type { SkillDetail } from "../api/bindings";
import { useRead } from "../api/queries";
import { Fact } from "../kit/display";
import { formatMoment, versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { useScopeName } from "./AskedCard";
import { whoEnforces } from "./access";
import { AccessFact } from "./RightsFacts";

/** Lines of the Overview's facts. Approvals belong to the name, so a shadowed skill has none. */
export function SkillRights({ detail: { id, rights, installed } }: { detail: SkillDetail }) {
  const given = useRead("approvals", installed ? { skill: id } : null).data?.given ?? [];
  const nameOf = useScopeName();
  return (
    <>
      <AccessFact access={rights.access} caveat={rights.access === "read" ? undefined : whoEnforces()} />
      <Fact label={t("Allowed tools")} list={rights.tools} mono />
      <Fact label={t("Approved")}>
        {given.length > 0 && (
          <ul>
            {given.map(({ project, version, time }) => (
              <li key={project}>
                {project
                  ? t("{version} in {project}", { version: versionLabel(version), project: nameOf(project) })
                  : t("What {version} asks for", { version: versionLabel(version) })}{" "}
                <span className="count approval-time">· {formatMoment(time)}</span>
              </li>
            ))}
          </ul>
        )}
      </Fact>
    </>
  );
}
