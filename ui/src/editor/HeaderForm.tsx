import { useState } from "react";
import { complain } from "../actions/act";
import type { CheckedText, Fields } from "../api/bindings";
import { call } from "../api/call";
import { Disclosure } from "../kit/display";
import { Field, Input, Select, TextArea } from "../kit/inputs";
import { categoryLabel, useKnownCategories } from "../library/categories";
import { t } from "../text/i18n";
import type { FileBuffer } from "./FileBuffer";

type Bound = { label: string; value: string; commit: (value: string) => void };

function TextField({ label, value, commit, rows, placeholder }: Bound & { rows?: number; placeholder?: string }) {
  // The core tidies values, which must not happen under the caret.
  const [typed, setTyped] = useState<string | null>(null);
  const control = {
    value: typed ?? value,
    placeholder,
    onChange(next: string) {
      setTyped(next);
      // An empty value removes the key; waiting keeps a key that is being retyped in its place.
      if (next.trim()) commit(next);
    },
    onBlur() {
      if (typed?.trim() === "") commit("");
      setTyped(null);
    },
  };
  return <Field label={label}>{rows ? <TextArea rows={rows} {...control} /> : <Input {...control} />}</Field>;
}

function ChoiceField({ label, value, commit, choices }: Bound & { choices: [string, string][] }) {
  const all = new Map([[value, value], ["", t("Not set")], ...choices]);
  const order = new Set(["", ...choices.map(([id]) => id), value]);
  return (
    <Field label={label}>
      <Select value={value} onChange={commit}>
        {[...order].map((id) => (
          <option key={id} value={id}>
            {all.get(id)}
          </option>
        ))}
      </Select>
    </Field>
  );
}

function FieldSet({ buffer, fields }: { buffer: FileBuffer; fields: Fields }) {
  const categories = useKnownCategories();
  const bind = (field: keyof Fields, label: string): Bound => ({
    label,
    value: [fields[field]].flat().join(", "),
    commit: (value) =>
      void buffer.transform(async (text) => (await call("set_field", { text, field, value })).text).catch(complain),
  });
  const list = t("Separated by commas");
  return (
    <div className="header-form scroll">
      <TextField {...bind("title", t("Title"))} />
      <TextField {...bind("description", t("Description"))} rows={7} />
      <ChoiceField {...bind("category", t("Category"))} choices={categories.map((id) => [id, categoryLabel(id)])} />
      <TextField {...bind("triggers", t("Triggers"))} placeholder={list} />
      <TextField {...bind("required_tools", t("Required tools"))} placeholder={list} />
      <Disclosure summary={t("More fields")}>
        <div className="header-form">
          <TextField {...bind("allowed_tools", t("Allowed tools"))} placeholder={list} />
          <TextField {...bind("connects", t("Connects to"))} placeholder={list} />
          <ChoiceField
            {...bind("access", t("Access"))}
            choices={[
              ["read", t("Reads only")],
              ["write", t("Reads and writes")],
            ]}
          />
          <TextField {...bind("priority", t("Priority"))} placeholder="0" />
          <TextField {...bind("icon", t("Icon"))} placeholder={t("An emoji")} />
          <TextField {...bind("author", t("Author"))} />
          <TextField {...bind("version", t("Author's version"))} />
          <TextField {...bind("license", t("Licence"))} />
        </div>
      </Disclosure>
    </div>
  );
}

type Props = { buffer: FileBuffer; checked: CheckedText | undefined; locked: boolean };

export function HeaderForm({ buffer, checked, locked }: Props) {
  const reason = locked
    ? t("The form returns once the conflict in SKILL.md is resolved.")
    : t("The frontmatter cannot be read. Mend it in the text, and the form returns.");
  return (
    <section className="column grow frontmatter" aria-label={t("Frontmatter")}>
      <header className="bar slim">
        <h2 className="eyebrow">{t("Frontmatter")}</h2>
      </header>
      {checked &&
        (checked.fields && !locked ? (
          <FieldSet buffer={buffer} fields={checked.fields} />
        ) : (
          <p className="header-form faint">{reason}</p>
        ))}
    </section>
  );
}
