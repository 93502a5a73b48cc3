import { CircleCheck, Hand } from "lucide-react";
import { act } from "../actions/act";
import type { Clash, ClashingSkill } from "../api/bindings";
import { useRead } from "../api/queries";
import { revealSkill } from "../app/navigation";
import { Button } from "../kit/Button";
import { Chips, Empty } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { VirtualList } from "../kit/VirtualList";
import { findSkill } from "../library/filter";
import { groupLabelOf, useWholeLibrary } from "../library/useLibrary";
import { ContradictionButton } from "../matching/ContradictionButton";
import { t } from "../text/i18n";
import { summaryOfUse } from "../usage/SkillUse";
import { useUses } from "../usage/useUses";
import "./organising.css";

function titleOf({ kind }: Clash) {
  if (kind === "near_identical") return t("Nearly the same");
  return kind === "shared_trigger" ? t("A shared trigger") : t("They compete for the same requests");
}

function Side({ name, description }: ClashingSkill) {
  const library = useWholeLibrary();
  const uses = useUses();
  const skill = findSkill(library.all, name);
  const facts = [groupLabelOf(library, name), skill && summaryOfUse(uses, skill)];
  return (
    <li className="stack tight">
      <div className="column">
        <button type="button" className="clip medium link" onClick={() => revealSkill(name)}>
          {name}
        </button>
        <span className="clip small faint">{facts.filter(Boolean).join(" · ")}</span>
      </div>
      <p className="soft selectable rivalry-text">{description}</p>
      <div className="row wrap">
        <Button
          compact
          icon={Hand}
          aria-label={t("Make {name} manual-only", { name })}
          onClick={() => act("set_manual", { skills: [name], on: true })}
        >
          {t("Manual-only")}
        </Button>
        <Button
          compact
          look="ghost"
          aria-label={t("Disable {name}", { name })}
          onClick={() => act("set_enabled", { skills: [name], on: false })}
        >
          {t("Disable")}
        </Button>
      </div>
    </li>
  );
}

export function ConflictsPage() {
  return (
    <Loaded read={useRead("conflicts", {})}>
      {({ conflicts }) =>
        conflicts.length === 0 ? (
          <Empty icon={CircleCheck} title={t("No conflicts")} text={t("No two enabled skills are easy to mix up.")} />
        ) : (
          <VirtualList className="grow" label={t("Conflicts")} items={conflicts} estimate={220}>
            {(conflict) => (
              <section className="stack tight rivalry">
                <header className="row wrap">
                  <h2>{titleOf(conflict)}</h2>
                  {conflict.shared.length > 0 && <Chips items={conflict.shared} />}
                  <span className="grow" />
                  <ContradictionButton compact names={conflict.skills.map(({ name }) => name)} />
                </header>
                <ul className="rivalry-sides">
                  {conflict.skills.map((skill) => (
                    <Side key={skill.name} {...skill} />
                  ))}
                </ul>
              </section>
            )}
          </VirtualList>
        )
      }
    </Loaded>
  );
}
