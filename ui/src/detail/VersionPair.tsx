import { ArrowRight } from "lucide-react";
import { useState } from "react";
import type { History, Skill } from "../api/bindings";
import { Select } from "../kit/inputs";
import { t } from "../text/i18n";
import { type Choice, distinct, labelChoice, timelineOf } from "./timeline";

/** What can be compared, newest first. */
export function comparable(skill: Skill, history: History): Choice[] {
  const all = [...(skill.draft_changed ? [labelChoice("draft")] : []), ...timelineOf(history)];
  return distinct(all);
}

export const keyOfChoices = (versions: Choice[]) => versions.map(({ value }) => value).join();

/** Two of `versions`, at first the newest two. `choices` changes them, if there are two to choose from. */
export function useVersionPair(versions: Choice[]) {
  const [from, setFrom] = useState(versions[1]?.value);
  const [to, setTo] = useState(versions[0]?.value);
  const options = versions.map(({ value, label }) => (
    <option key={value} value={value}>
      {label}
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
