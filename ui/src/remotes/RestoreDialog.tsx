import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import { goTo, openRemote, useNavigation } from "../app/navigation";
import { Dialog } from "../kit/Dialog";
import { Field, Input } from "../kit/inputs";
import { t } from "../text/i18n";
import { OWN_NAME } from "./AddRemoteDialog";
import { syncNow } from "./syncing";

/** `begin` accepts the welcome screen, so that what arrives goes to the chosen agents only. */
export function RestoreDialog({ begin }: { begin: () => Promise<boolean> }) {
  const [url, setUrl] = useState("");
  const { refusal, onRefusal } = useRefusal();

  async function restore() {
    if (!(await act("remote_add", { name: OWN_NAME, url }, { onRefusal, quiet: true }))) return false;
    openRemote(OWN_NAME);
    if (!(await begin())) return;
    void syncNow().then((worked) => worked && useNavigation.getState().view === "remotes" && goTo("skills"));
  }

  return (
    <Dialog
      title={t("Restore from a remote")}
      text={t("Brings the skills, versions, settings and teams of your other machines.")}
      submit={{ label: t("Restore"), disabled: !url.trim(), run: restore }}
    >
      <Field
        label={t("Address")}
        help={t(
          "The git repository that your machines sync through. From now on it gets everything from this one too.",
        )}
      >
        <Input placeholder={t("git@github.com:you/skills.git")} value={url} onChange={setUrl} />
      </Field>
      {refusal}
    </Dialog>
  );
}
