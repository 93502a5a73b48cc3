import { act, complain } from "../actions/act";
import type { Problem } from "../api/bindings";
import { call } from "../api/call";
import { openEditor } from "../app/navigation";
import type { Command } from "../commands/command";
import { t } from "../text/i18n";
import type { FileBuffer } from "./FileBuffer";
import { askToRenameSkill } from "./NameDialog";

type Place = { name: string; typedName: string | undefined; buffer: FileBuffer };

/** The ways to mend a problem of a `SKILL.md` that is being typed. */
export function fixesFor({ code, fixable, wording }: Problem, { name, typedName, buffer }: Place): Command[] {
  const fixes: Command[] = [];
  if (code === "name_mismatch" && typedName) {
    fixes.push({ label: t("Rename the skill…"), run: () => askToRenameSkill(name, typedName) });
  }
  const path = wording.values.path;
  if (path && (code === "broken_link" || code === "broken_reference")) {
    fixes.push({
      label: t("Create"),
      run: async () => (await act("add_file", { name, path })) && openEditor(name, path),
    });
  }
  if (fixable) {
    const fixed = async (text: string) => (await call("fix_text", { name, text, code })).text;
    fixes.push({ label: t("Fix"), run: () => buffer.transform(fixed).catch(complain) });
  }
  return fixes;
}
