import i18next from "i18next";
import { memo, type ReactNode, useSyncExternalStore } from "react";
import { language } from "./i18n";

function onLanguage(changed: () => void) {
  i18next.on("languageChanged", changed);
  return () => void i18next.off("languageChanged", changed);
}

/** React's `memo`, for a component with words in it: another language renders it again too. */
export const memoWithText = <Props>(render: (props: Props) => ReactNode) =>
  memo((props: Props) => {
    useSyncExternalStore(onLanguage, language);
    return render(props);
  });
