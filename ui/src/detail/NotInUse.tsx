import { Layers2 } from "lucide-react";
import { act } from "../actions/act";
import type { Origin, Skill } from "../api/bindings";
import { useOverview } from "../api/queries";
import { revealSkill } from "../app/navigation";
import { CompareDialog, Comparison } from "../diff/CompareDialog";
import { Button } from "../kit/Button";
import { openDialog } from "../kit/dialogs";
import { Notice } from "../kit/display";
import { Prose } from "../kit/Prose";
import { findSkill } from "../library/filter";
import { groupLabelOf, useWholeLibrary } from "../library/useLibrary";
import { t } from "../text/i18n";

/** An earlier one takes a name from a later one, whatever is installed. */
const PRECEDENCE: Origin[] = ["custom", "team", "imported", "builtin"];

/** A team's skill leaves only with its remote, so there may be no way. */
function wayToUse(skill: Skill, holder: Skill) {
  if (PRECEDENCE.indexOf(holder.origin) >= PRECEDENCE.indexOf(skill.origin)) {
    const request = { skills: [skill.id], replace: true, no_global: holder.installed && !holder.global };
    return {
      text: t("If you use this one, the other stays in the Library."),
      submit: { label: t("Use this one instead"), run: () => act("install", request) },
    };
  }
  if (holder.origin === "team") return { text: t("A team's skill comes first for as long as you are in that team.") };
  return {
    text: t("Your agents get the other one until you remove it from the Library."),
    submit: { label: t("Remove the other, and use this one"), run: () => act("remove", { skills: [holder.id] }) },
  };
}

function sentence({ name, installed, origin }: Skill, source: string, isAdopted: boolean) {
  if (!installed) return t("Not in use. Another `{name}`, in {source}, comes first.", { name, source });
  if (origin === "custom") return t("Not in use. Your agents have your own version of `{name}`.", { name });
  return isAdopted
    ? t("Not in use. Your agents have another `{name}`, from your own folder.", { name })
    : t("Not in use. Your agents have another `{name}`, from {source}.", { name, source });
}

/** For a skill whose name another holds. `tree` is its version that is on show. */
export function NotInUse({ skill, tree }: { skill: Skill; tree: string }) {
  const library = useWholeLibrary();
  const sources = useOverview("sources").data;
  const holder = findSkill(library.all, skill.shadowed_by);
  if (!holder) return null;
  const [theirs, ours] = [groupLabelOf(library, holder.id), groupLabelOf(library, skill.id)];
  const isAdopted = sources?.find(({ id }) => id === holder.source_id)?.kind === "adopted";
  const compare = () =>
    openDialog(
      <CompareDialog
        title={t("Compare the two skills called {name}", { name: skill.name })}
        {...wayToUse(skill, holder)}
      >
        <Comparison
          operation="diff"
          request={{ skill: holder.id, from: holder.pinned ?? holder.version, to: tree }}
          sides={[t("The other: {source}", { source: theirs }), t("This one: {source}", { source: ours })]}
        />
      </CompareDialog>,
    );
  const actions = (
    <>
      <Button compact onClick={compare}>
        {t("Compare")}
      </Button>
      <Button compact onClick={() => revealSkill(holder.id)}>
        {t("Show that one")}
      </Button>
    </>
  );
  return (
    <Notice icon={Layers2} actions={actions}>
      <Prose text={sentence(holder, theirs, isAdopted)} />
    </Notice>
  );
}
