import { ShieldAlert } from "lucide-react";
import type { Finding, Review } from "../api/bindings";
import type { FilePlace } from "../app/navigation";
import { Chips, Notice, Section } from "../kit/display";
import { t } from "../text/i18n";

const ruleLabels = (): Record<string, string> => ({
  hidden_characters: t("Invisible or direction-changing characters"),
  piped_download: t("A download piped to a shell"),
  credential_read: t("Reads a credential file"),
  encoded_blob: t("A long encoded blob"),
});

type Opens = { onOpen?: (place: FilePlace) => void };

export function Findings({ findings, onOpen }: Opens & { findings: Finding[] }) {
  return findings.map(({ rule, path, line, excerpt }) => (
    <Notice key={`${rule}:${path}:${line}`} tone="warn" icon={ShieldAlert}>
      <div className="row wrap finding-head">
        <span className="medium">{ruleLabels()[rule] ?? rule}</span>
        {onOpen ? (
          <button type="button" className="link small accent" onClick={() => onOpen({ path, line })}>
            {path}:{line}
          </button>
        ) : (
          <span className="small soft">
            {path}:{line}
          </span>
        )}
      </div>
      <pre className="plain-text soft">{excerpt}</pre>
    </Notice>
  ));
}

export function ReviewReport({ review, onOpen }: Opens & { review: Review }) {
  const lists = [
    { label: t("Scripts"), items: review.scripts },
    { label: t("Allowed tools"), items: review.allowed_tools },
    { label: t("Hosts it names"), items: review.hosts },
  ];
  return (
    <Section
      title={t("Review")}
      text={
        review.findings.length > 0
          ? t("These are hints, not a verdict: read the lines and judge for yourself.")
          : t("Nothing was flagged. The review gives hints, not a verdict.")
      }
    >
      <Findings findings={review.findings} onOpen={onOpen} />
      <dl className="facts review-facts">
        {lists.map(({ label, items }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{items.length > 0 ? <Chips mono items={items} /> : t("None")}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
