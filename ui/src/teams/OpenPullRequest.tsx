import { GitPullRequest } from "lucide-react";
import { openLink } from "../api/shell";
import { Button } from "../kit/Button";
import { t } from "../text/i18n";

export function OpenPullRequest({ url }: { url: string }) {
  return (
    <Button compact icon={GitPullRequest} title={url} onClick={() => openLink(url)}>
      {t("Open pull request")}
    </Button>
  );
}
