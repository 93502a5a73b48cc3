import { toast } from "../kit/toasts";
import { t } from "../text/i18n";
import { complain } from "./act";

export const copy = (text: string) =>
  navigator.clipboard.writeText(text).then(() => toast({ tone: "good", text: t("Copied") }), complain);
