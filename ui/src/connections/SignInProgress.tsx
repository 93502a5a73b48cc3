import { Copy, ExternalLink, LoaderCircle } from "lucide-react";
import { complain } from "../actions/act";
import { copy } from "../actions/copy";
import type { SignInStep } from "../api/bindings";
import { openLink } from "../api/shell";
import { Button } from "../kit/Button";
import { t } from "../text/i18n";

export function SignInProgress({ step: { url, user_code } }: { step: SignInStep }) {
  const open = () => openLink(url).catch(complain);
  return (
    <div className="stack sign-in" role="status">
      <p className="selectable">
        {user_code
          ? t("Enter this code at {url}", { url })
          : t("Go on in your browser, at {host}.", { host: new URL(url).host })}
      </p>
      {user_code && <p className="user-code mono selectable">{user_code}</p>}
      <div className="row">
        <Button icon={Copy} onClick={() => copy(user_code ?? url)}>
          {user_code ? t("Copy the code") : t("Copy the address")}
        </Button>
        <Button look={user_code ? "primary" : "plain"} icon={ExternalLink} onClick={open}>
          {user_code ? t("Open the page") : t("Open it again")}
        </Button>
      </div>
      <p className="row faint">
        <LoaderCircle className="spin" />
        {t("Waiting for the sign-in…")}
      </p>
    </div>
  );
}
