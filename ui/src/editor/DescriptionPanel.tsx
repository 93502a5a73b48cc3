import { Check, ChevronDown, ChevronRight, Trash2, X } from "lucide-react";
import { act } from "../actions/act";
import type { DescriptionLength, RequestResult } from "../api/bindings";
import { useRead } from "../api/queries";
import { IconButton } from "../kit/Button";
import { TextArea } from "../kit/inputs";
import { usePreferences } from "../kit/preferences";
import { useSettled } from "../kit/useSettled";
import { NewRequest } from "../matching/NewRequest";
import { formatNumber, t } from "../text/i18n";
import type { FileBuffer } from "./FileBuffer";
import type { Checked } from "./useChecked";
import { setField, useField } from "./useField";

function Counter({ agent, length, limit }: DescriptionLength) {
  const values = { agent, limit: formatNumber(limit) };
  return (
    <span
      className={length > limit ? "count bad" : "count"}
      title={t("{agent} cuts it after {limit} characters.", values)}
    >
      {`${agent} ${formatNumber(length)} / ${values.limit}`}
    </span>
  );
}

function Request({ skill, request: { text, should_match, to } }: { skill: string; request: RequestResult }) {
  const Icon = to.passed ? Check : X;
  const place = to.rank === null ? t("No match") : t("Rank {rank}", { rank: to.rank });
  return (
    <li className="row" data-passed={to.passed}>
      <Icon className={to.passed ? "good" : "bad"} role="img" aria-label={to.passed ? t("Passes") : t("Fails")} />
      <span className="clip grow" title={text}>
        {!should_match && <span className="faint">{t("Should not match:")} </span>}
        {text}
      </span>
      <span className="count" title={to.beaten_by ? t("{name} is first", { name: to.beaten_by }) : undefined}>
        {place}
      </span>
      <IconButton
        compact
        icon={Trash2}
        label={t("Forget “{text}”", { text })}
        onClick={() => act("forget_request", { skill, text })}
      />
    </li>
  );
}

type Props = { name: string; buffer: FileBuffer; checked: Checked };

/** What an agent chooses a skill by, beside the requests that it should be chosen for. */
export function DescriptionPanel({ name, buffer, checked }: Props) {
  const isFolded = usePreferences((preferences) => preferences.isDescriptionFolded);
  const field = useField(checked.fields?.description ?? "", (value) => setField(buffer, "description", value));
  // Only the header counts, so typing in the body asks for no new ranking.
  const text = useSettled(checked.header, 80);
  const requests = useRead("rank_text", { name, text }, { keep: true }).data?.requests ?? [];
  const passed = requests.filter(({ to }) => to.passed).length;
  return (
    <section className="description-panel" aria-label={t("The description that agents choose it by")}>
      <header className="row">
        <button
          type="button"
          className="row eyebrow"
          aria-expanded={!isFolded}
          onClick={() => usePreferences.setState({ isDescriptionFolded: !isFolded })}
        >
          {isFolded ? <ChevronRight /> : <ChevronDown />}
          <span className="clip">{t("The description that agents choose it by")}</span>
        </button>
        <span className="grow" />
        {checked.lengths.map((length) => (
          <Counter key={length.agent} {...length} />
        ))}
      </header>
      <header className="row">
        <h2 className="eyebrow grow" title={t("Ranked among the enabled skills, by names and descriptions alone.")}>
          {t("Saved requests")}
        </h2>
        {requests.length > 0 && (
          <span className={passed < requests.length ? "count warn" : "count good"} role="status">
            {t("{passed} of {total} pass", { passed, total: requests.length })}
          </span>
        )}
      </header>
      {!isFolded && (
        <>
          <TextArea
            aria-label={t("Description")}
            placeholder={t("What it does, and when to use it")}
            disabled={!checked.fields}
            {...field}
          />
          <div className="column description-requests">
            {requests.length > 0 ? (
              <ul className="grow scroll">
                {requests.map((request) => (
                  <Request key={request.text} skill={name} request={request} />
                ))}
              </ul>
            ) : (
              <p className="grow small faint">
                {t("Save what a user would ask, and see here whether the description answers it.")}
              </p>
            )}
            <NewRequest compact skill={name} />
          </div>
        </>
      )}
    </section>
  );
}
