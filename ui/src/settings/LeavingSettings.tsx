import { useList } from "../api/queries";
import { forgetAllCommand } from "../folders/forget";
import { Button } from "../kit/Button";
import { Section } from "../kit/display";
import { t } from "../text/i18n";

export function LeavingSettings() {
  const hasInstalled = useList().data?.skills.some(({ installed }) => installed);
  const { label, icon, run } = forgetAllCommand();
  return (
    <Section
      title={t("Stop managing")}
      text={t("Every folder stays as it is, so your agents keep their skills without Skillyard. You can undo this.")}
      actions={
        <Button icon={icon} disabled={!hasInstalled} onClick={run}>
          {label}
        </Button>
      }
    />
  );
}
