import { ArrowLeftRight, Check, Lock, Trash2, X } from "lucide-react";
import { act } from "../actions/act";
import type { RequestResult, RequestResults, Verdict } from "../api/bindings";
import { IconButton } from "../kit/Button";
import { Badge } from "../kit/display";
import { triggerCase } from "../testing/cases";
import { versionLabel } from "../text/format";
import { t } from "../text/i18n";
import "../testing/testing.css";
import "./matching.css";

function VerdictCell({ verdict: { passed, rank, beaten_by: rival } }: { verdict: Verdict }) {
  const Icon = passed ? Check : X;
  return (
    <td className="verdict" data-passed={passed}>
      <span className={passed ? "row good" : "row bad"}>
        <Icon role="img" aria-label={passed ? t("Passes") : t("Fails")} />
        {rank === null ? t("No match") : t("Rank {rank}", { rank })}
      </span>
      {rival && <p className="small faint selectable">{t("{name} is first", { name: rival })}</p>}
    </td>
  );
}

/** With `skill`, the requests can be flipped and forgotten. */
export function RequestTable({ results: { from, to, requests }, skill }: { results: RequestResults; skill?: string }) {
  const heading = (version: string, side: "from" | "to") => (
    <th className="eyebrow">
      {t("{version}: {passed} of {total}", {
        version: versionLabel(version),
        passed: requests.filter((request) => request[side]?.passed).length,
        total: requests.length,
      })}
    </th>
  );

  function expectation({ text, should_match }: RequestResult) {
    const label = should_match ? t("Should match") : t("Should not match");
    if (!skill) return <span className="small faint">{label}</span>;
    return (
      <button
        type="button"
        className="row small faint link expectation"
        title={t("Switch between “should match” and “should not”")}
        onClick={() => act("save_request", { skill, text, should_match: !should_match })}
      >
        {label}
        <ArrowLeftRight />
      </button>
    );
  }

  return (
    <div className="card">
      <table className="requests">
        <thead>
          <tr>
            <th className="eyebrow">{t("Request")}</th>
            {from && heading(from, "from")}
            {heading(to, "to")}
            {skill && <th aria-label={t("Actions")} />}
          </tr>
        </thead>
        <tbody>
          {[...requests.entries()].map(([at, request]) => (
            <tr key={at}>
              <td>
                <p className="selectable test-prompt">{request.text}</p>
                <div className="row wrap">
                  {expectation(request)}
                  {request.private && skill && (
                    <>
                      <Badge icon={Lock} title={t("It is not in the skill, so nobody else gets it.")}>
                        {t("private")}
                      </Badge>
                      <button
                        type="button"
                        className="small link accent"
                        onClick={() =>
                          act("add_cases", { skill, cases: [triggerCase(request.text, request.should_match)] })
                        }
                      >
                        {t("Add to the skill")}
                      </button>
                    </>
                  )}
                  {request.from?.passed && !request.to.passed && <Badge tone="bad">{t("worse")}</Badge>}
                </div>
              </td>
              {request.from && <VerdictCell verdict={request.from} />}
              <VerdictCell verdict={request.to} />
              {skill && (
                <td className="request-action">
                  <IconButton
                    compact
                    icon={Trash2}
                    label={t("Forget “{text}”", { text: request.text })}
                    onClick={() => act("forget_request", { skill, text: request.text })}
                  />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
