import { useState } from "react";
import type { Problem } from "../api/bindings";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Field, Input } from "../kit/inputs";
import { messageOf, t } from "../text/i18n";
import { ProblemList } from "./ProblemList";

export type NameChoice = { replace: boolean; alias: string | null };

type Props = {
  problem: Problem;
  /** An alias can name only one skill. */
  single: boolean;
  answer: (choice: NameChoice) => void;
};

export function NameTakenDialog({ problem, single, answer }: Props) {
  const [alias, setAlias] = useState("");
  const replace = () => answer({ replace: true, alias: null });
  const rename = () => answer({ replace: false, alias: alias.trim() });
  return (
    <Dialog
      title={t("That name is taken")}
      text={messageOf(problem)}
      actions={single && <Button onClick={replace}>{t("Replace")}</Button>}
      submit={
        single
          ? { label: t("Use this name"), disabled: !alias.trim(), run: rename }
          : { label: t("Replace"), run: replace }
      }
    >
      <ProblemList problems={problem.details} />
      {single ? (
        <Field label={t("Install under another name")} help={t("Or replace the other skill. It stays in the Library.")}>
          <Input value={alias} onChange={setAlias} />
        </Field>
      ) : (
        <p className="soft">
          {t("Replaced skills stay in the Library. To give one another name, install it on its own.")}
        </p>
      )}
    </Dialog>
  );
}
