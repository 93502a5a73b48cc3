import { t } from "./i18n";

/** CodeMirror's own words, by the names that it looks them up with. It fills in the `$`. */
export const editorPhrases = () => ({
  Find: t("Find"),
  Replace: t("Replace"),
  next: t("Next"),
  previous: t("Previous"),
  all: t("All"),
  "match case": t("Match case"),
  regexp: t("Regex"),
  "by word": t("Whole word"),
  replace: t("Replace"),
  "replace all": t("Replace all"),
  close: t("Close"),
  "Go to line": t("Go to line"),
  go: t("Go"),
  "current match": t("current match"),
  "on line": t("on line"),
  "replaced $ matches": t("replaced $ matches"),
  "replaced match on line $": t("replaced match on line $"),
  "Selection deleted": t("Selection deleted"),
  "Control character": t("Control character"),
  "$ unchanged lines": t("$ unchanged lines"),
  "Revert this chunk": t("Revert this chunk"),
});
