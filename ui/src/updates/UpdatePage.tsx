import { CircleArrowUp, GitMerge, ShieldQuestionMark, TriangleAlert } from "lucide-react";
import { ProblemList } from "../actions/ProblemList";
import type { AvailableUpdate } from "../api/bindings";
import { useRead } from "../api/queries";
import { useOffer } from "../commands/offers";
import { DiffView } from "../diff/DiffView";
import { Button } from "../kit/Button";
import { Notice, Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Scroll } from "../kit/Scroll";
import { whoEnforces } from "../rights/access";
import { RightsFacts } from "../rights/RightsFacts";
import { Findings } from "../sources/ReviewReport";
import { firstFew, formatList } from "../text/format";
import { t } from "../text/i18n";
import { applyAll, applyUpdate } from "./apply";
import { Commits } from "./Commits";
import { UpdateFacts } from "./UpdateFacts";
import { extentOf } from "./words";

function Changes({ skill }: { skill: string }) {
  const read = useRead("diff", { skill, to: "update" });
  return (
    <Section title={t("Changes")}>
      <Loaded read={read}>{(diff) => <DiffView diff={diff} />}</Loaded>
    </Section>
  );
}

export function UpdatePage({ update, all }: { update: AvailableUpdate; all: AvailableUpdate[] }) {
  const { id, name, to, merges, conflicts, commits, new_findings, asks_for_more } = update;
  const apply = {
    label: to ? t("Apply update") : t("Keep my copy"),
    icon: CircleArrowUp,
    run: () => applyUpdate(update),
  };
  useOffer(
    { heading: t("Update of {name}", { name }), commands: [apply] },
    { heading: t("Updates"), commands: [{ label: t("Apply all"), icon: CircleArrowUp, run: () => applyAll(all) }] },
  );
  return (
    <section className="column grow" aria-label={t("Update of {name}", { name })}>
      <header className="bar">
        <h1 className="clip">{name}</h1>
        <span className="clip grow faint small">{extentOf(update)}</span>
        <Button look="primary" onClick={apply.run}>
          {apply.label}
        </Button>
      </header>
      <Scroll className="grow" label={name}>
        <div className="page stack">
          <div className="stack tight skill-notices">
            {conflicts.length > 0 && (
              <Notice tone="warn" icon={TriangleAlert}>
                <p className="medium">
                  {t("It will conflict with your changes to {files}.", { files: formatList(firstFew(conflicts, 8)) })}
                </p>
                <p className="soft">{t("Your agents keep your text until you resolve that.")}</p>
              </Notice>
            )}
            {asks_for_more && (
              <Notice tone="warn" icon={ShieldQuestionMark}>
                <p className="medium">{t("It asks for more than you approved, so no agent gets it until you do.")}</p>
                <dl className="facts">
                  <RightsFacts rights={asks_for_more} more={asks_for_more} scripts={asks_for_more.scripts} />
                </dl>
                <p className="soft">{whoEnforces()}</p>
              </Notice>
            )}
            {merges && conflicts.length === 0 && (
              <Notice tone="accent" icon={GitMerge}>
                {t("Your own version is based on it. The changes are merged into your draft, for you to publish.")}
              </Notice>
            )}
            <ProblemList problems={update.warnings} />
            <UpdateFacts update={update} />
          </div>
          {new_findings.length > 0 && (
            <Section
              title={t("Newly flagged lines")}
              text={t("These are hints, not a verdict: read the lines and judge for yourself.")}
            >
              <Findings findings={new_findings} />
            </Section>
          )}
          {commits.length > 0 && (
            <Section title={t("Commits")}>
              <Commits update={update} />
            </Section>
          )}
          {to && <Changes skill={id} />}
        </div>
      </Scroll>
    </section>
  );
}
