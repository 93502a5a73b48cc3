import { Check, X } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import { Button, IconButton } from "../kit/Button";
import { Input } from "../kit/inputs";
import { triggerCase } from "../testing/cases";
import { t } from "../text/i18n";

/** A private case leaves the skill as it is, so somebody else's gets no draft for it. */
export function NewRequest({ skill, compact, isPrivate }: { skill: string; compact?: boolean; isPrivate?: boolean }) {
  const [text, setText] = useState("");
  const isEmpty = !text.trim();

  async function save(should_match: boolean) {
    const options = { quiet: compact };
    const saved = isPrivate
      ? await act("save_request", { skill, text, should_match }, options)
      : await act("add_cases", { skill, cases: [triggerCase(text, should_match)] }, options);
    if (saved) setText((now) => (now === text ? "" : now));
  }

  const yes = { type: "submit", icon: Check, disabled: isEmpty } as const;
  const no = { icon: X, disabled: isEmpty, onClick: () => save(false) };
  return (
    <form
      className={compact ? "row" : "row wrap new-request"}
      onSubmit={(event) => {
        event.preventDefault();
        void save(true);
      }}
    >
      <Input aria-label={t("New request")} placeholder={t("What a user would ask")} value={text} onChange={setText} />
      {compact ? (
        <>
          <IconButton compact label={t("Should match")} {...yes} />
          <IconButton compact label={t("Should not")} {...no} />
        </>
      ) : (
        <div className="row">
          <Button {...yes}>{t("Should match")}</Button>
          <Button {...no}>{t("Should not")}</Button>
        </div>
      )}
    </form>
  );
}
