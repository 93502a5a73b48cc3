import type { Problem } from "../api/bindings";
import type { Name } from "../api/call";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { ask } from "../kit/dialogs";
import { Chips } from "../kit/display";
import { firstFew } from "../text/format";
import { plural, t } from "../text/i18n";
import { AskedCard } from "./AskedCard";
import { awaitedBy } from "./requests";

const NAMES_SHOWN = 12;

type Choice = "with" | "without";
type Props = { operation: Name; refusal: Problem; answer: (choice: Choice) => void };

function anywayLabel(operation: Name) {
  if (operation === "update" || operation === "project_update") return t("Update anyway");
  return operation === "install" || operation === "add" ? t("Install anyway") : t("Use anyway");
}

function FlaggedDialog({ operation, refusal, answer }: Props) {
  const requests = awaitedBy(refusal);
  const [first] = requests;
  const anyway = { label: anywayLabel(operation), run: () => answer("with") };
  const without = refusal.fixes.some(({ kind }) => kind === "leave_out") && {
    label: plural(requests.length, "Go on without it", "Go on without these {count}"),
    run: () => answer("without"),
  };
  return (
    <Dialog
      size="medium"
      title={
        first && requests.length === 1
          ? t("{name} has flagged lines", { name: first.name })
          : plural(requests.length, "{count} skill has flagged lines", "{count} skills have flagged lines")
      }
      text={t("Read the flagged lines before your agents get them. They are hints, not a verdict.")}
      actions={without && <Button onClick={anyway.run}>{anyway.label}</Button>}
      submit={without || anyway}
    >
      {requests.length > 1 && (
        <Chips
          items={firstFew(
            requests.map(({ name }) => name),
            NAMES_SHOWN,
          )}
        />
      )}
      {requests.map((request) => (
        <AskedCard key={`${request.name} ${request.tree}`} request={request} />
      ))}
    </Dialog>
  );
}

/** For a write that the core refused with the code `flagged`. Gives null if the user cancels. */
export const askAboutFlagged = (operation: Name, refusal: Problem) =>
  ask<Choice>((answer) => <FlaggedDialog operation={operation} refusal={refusal} answer={answer} />);
