import { act } from "../actions/act";
import type { Request } from "../api/call";
import { Dialog } from "../kit/Dialog";
import { ask } from "../kit/dialogs";
import { t } from "../text/i18n";

/** Lets a file that is held back leave, once the user has read where it can then go. */
export async function askToAllow(request: Request<"allow_file">) {
  const { skill: name, path } = request;
  const agreed = await ask<true>((answer) => (
    <Dialog
      title={t("Allow {path} to leave this computer?", { path })}
      text={t(
        "As it is now, it can then go wherever {name} goes: your remote, teams, exports, sites, hand-offs, projects' git, and agents over MCP or HTTP.",
        { name },
      )}
      submit={{ label: t("Allow"), run: () => answer(true) }}
    />
  ));
  return agreed && act("allow_file", request);
}
