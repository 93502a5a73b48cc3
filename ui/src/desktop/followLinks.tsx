import { listen } from "@tauri-apps/api/event";
import { takeLinks } from "../api/shell";
import { ask } from "../kit/dialogs";
import { toast } from "../kit/toasts";
import { AddSourceDialog } from "../sources/AddSourceDialog";
import { t } from "../text/i18n";
import { sourceOf } from "./link";

let isAsking = false;

/** Any web page can send links, so one is asked about at a time, and nothing is fetched before the answer. */
async function askAboutLink() {
  const link = (await takeLinks()).at(-1);
  if (!link || isAsking) return;
  const source = sourceOf(link);
  if (!source)
    return toast({
      tone: "warn",
      text: t("That link was not understood. It should look like skillyard://add?source=owner/repo."),
    });
  isAsking = true;
  await ask(() => <AddSourceDialog source={source} fromLink />);
  isAsking = false;
}

export const followLinks = () => void listen("links", askAboutLink).then(askAboutLink);
