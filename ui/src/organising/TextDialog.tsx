import { useState } from "react";
import { useRefusal } from "../actions/useRefusal";
import type { Problem } from "../api/bindings";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Field, Input, TextArea } from "../kit/inputs";
import { t } from "../text/i18n";

type Props = {
  title: string;
  label: string;
  help: string;
  /** Given for a text of several lines, which may be emptied. */
  long?: string;
  save: (text: string, options: { onRefusal: (problem: Problem) => void }) => Promise<unknown>;
};

function TextDialog({ title, label, help, long, save }: Props) {
  const [text, setText] = useState(long ?? "");
  const { refusal, onRefusal } = useRefusal();
  const disabled = long === undefined && !text.trim();
  return (
    <Dialog title={title} submit={{ label: t("Save"), disabled, run: () => save(text, { onRefusal }) }}>
      <Field label={label} help={help}>
        {long === undefined ? (
          <Input value={text} onChange={setText} />
        ) : (
          <TextArea rows={6} value={text} onChange={setText} />
        )}
      </Field>
      {refusal}
    </Dialog>
  );
}

export const askForText = (props: Props) => openDialog(<TextDialog {...props} />);
