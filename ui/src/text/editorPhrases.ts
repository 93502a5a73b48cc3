import { t } from "./i18n";

/** CodeMirror's own words, by the names that it looks them up with. It fills in the `$`. */
export const editorPhrases = () => ({
  Find: t("Find"),
  Replace: t("Replace"),
  next: t("next"),
  previous: t("previous"),
  all: t("all"),
  "match case": t("match case"),
  regexp: t("regexp"),
  "by word": t("by word"),
  replace: t("replace"),
  "replace all": t("replace all"),
  close: t("close"),
  "Go to line": t("Go to line"),
  go: t("go"),
  "current match": t("current match"),
  "on line": t("on line"),
  "replaced $ matches": t("replaced $ matches"),
  "replaced match on line $": t("replaced match on line $"),
  "Selection deleted": t("Selection deleted"),
  "Control character": t("Control character"),
  "$ unchanged lines": t("$ unchanged lines"),
  "Revert this chunk": t("Revert this chunk"),
});
