import type { CheckedText, Fields } from "../api/bindings";
import { Disclosure } from "../kit/display";
import { Field, Input, Select } from "../kit/inputs";
import { categoryLabel, useKnownCategories } from "../library/categories";
import { t } from "../text/i18n";
import type { FileBuffer } from "./FileBuffer";
import { setField, useField } from "./useField";

type Bound = { label: string; value: string; commit: (value: string) => void };

function TextField({ label, value, commit, placeholder }: Bound & { placeholder?: string }) {
  return (
    <Field label={label}>
      <Input placeholder={placeholder} {...useField(value, commit)} />
    </Field>
  );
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
    commit: (value) => setField(buffer, field, value),
  });
  const list = t("Separated by commas");
  return (
    <div className="header-form scroll">
      <TextField {...bind("title", t("Title"))} />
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
    : t("The frontmatter cannot be read. Fix it in the text, and the form returns.");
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
