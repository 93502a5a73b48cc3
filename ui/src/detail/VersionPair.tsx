import { ArrowRight } from "lucide-react";
import { useState } from "react";
import type { History, Skill } from "../api/bindings";
import { Select } from "../kit/inputs";
import { versionLabel } from "../text/format";
import { t } from "../text/i18n";

/** What can be compared, newest first. */
export function labelsOf(skill: Skill, { versions, shadowed }: History) {
  const published = [...versions, ...shadowed].map(({ version }) => version);
  return [...new Set([...(skill.draft_changed ? ["draft"] : []), ...published])];
}

/** Two of `labels`, at first the newest two. `choices` changes them, if there are two to choose from. */
export function useVersionPair(labels: string[]) {
  const [from, setFrom] = useState(labels[1]);
  const [to, setTo] = useState(labels[0]);
  const options = labels.map((label) => (
    <option key={label} value={label}>
      {versionLabel(label)}
    </option>
  ));
  const choices = from && to && (
    <>
      <Select aria-label={t("Compare from")} value={from} onChange={setFrom}>
        {options}
      </Select>
      <ArrowRight className="faint" />
      <Select aria-label={t("Compare to")} value={to} onChange={setTo}>
        {options}
      </Select>
    </>
  );
  return { from, to, choices };
}
