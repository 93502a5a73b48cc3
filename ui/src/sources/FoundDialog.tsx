import { ArrowLeft, SearchX } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import { ProblemList } from "../actions/ProblemList";
import type { Companion, Scan } from "../api/bindings";
import { useRead } from "../api/queries";
import { useTask } from "../api/useTask";
import { revealSkill } from "../app/navigation";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { useCloseDialog } from "../kit/dialogs";
import { Empty } from "../kit/display";
import { useShortPath } from "../kit/Path";
import { TaskProgress } from "../kit/TaskProgress";
import { toggled } from "../kit/toggled";
import { formatNumber, plural, t } from "../text/i18n";
import { CompanionList } from "./CompanionList";
import { FoundList } from "./FoundList";
import { FoundPreview } from "./FoundPreview";
import { SkippedList } from "./SkippedList";

export function FoundDialog({ scan, onBack }: { scan: Scan; onBack: () => void }) {
  const { found, skipped, warnings, source } = scan;
  const [chosen, setChosen] = useState(() => found.filter(({ selected }) => selected).map(({ path }) => path));
  /** Undefined shows what was skipped or repaired. */
  const [shown, setShown] = useState(found.find(({ selected }) => selected) ?? found[0]);
  const [without, setWithout] = useState<string[]>([]);
  const referred = useRead("companions", { scan: scan.id, skills: chosen, without }, { keep: true });
  const companions = chosen.length > 0 ? (referred.data?.companions ?? []) : [];
  const task = useTask();
  const close = useCloseDialog();
  const short = useShortPath();
  const idle = chosen.length > 0 && !task.running;

  function tick({ path }: Companion, on: boolean) {
    if (on && !without.includes(path)) setChosen(toggled(chosen, [path], true));
    else setWithout(toggled(without, [path], !on));
  }

  async function add(install: boolean) {
    const added = await task.run((options) =>
      act("add", { source: scan.id, scanned: true, skills: chosen, without, install }, { ...options, seen: warnings }),
    );
    if (!added) return null;
    const first = added.skills.find(({ source_path }) => chosen.includes(source_path ?? "")) ?? added.skills[0];
    if (first) revealSkill(first.id);
    close();
  }

  const faults = warnings.filter(({ severity }) => severity !== "note").length;
  const notes = [
    skipped.length > 0 && t("{count} skipped", { count: formatNumber(skipped.length) }),
    faults > 0 && plural(faults, "{count} warning", "{count} warnings"),
    warnings.length > faults && plural(warnings.length - faults, "{count} note", "{count} notes"),
  ].filter(Boolean);

  return (
    <Dialog
      size="large"
      flush
      title={plural(found.length, "{count} skill in {source}", "{count} skills in {source}", { source: source.label })}
      text={short(source.address)}
      aside={
        task.running ? (
          <div className="grow">
            <TaskProgress task={task} />
          </div>
        ) : (
          <>
            <Button look="ghost" icon={ArrowLeft} onClick={onBack}>
              {t("Back")}
            </Button>
            {notes.length > 0 && (
              <Button className={faults + skipped.length > 0 ? "warn" : undefined} onClick={() => setShown(undefined)}>
                {notes.join(t(", "))}
              </Button>
            )}
          </>
        )
      }
      actions={
        <Button disabled={!idle} onClick={() => add(true)}>
          {t("Add and install")}
        </Button>
      }
      submit={{
        label: t("Add {count} to Library", {
          count: formatNumber(chosen.length + companions.filter(({ taken }) => taken).length),
        }),
        disabled: !idle,
        run: () => add(false),
      }}
    >
      {found.length > 0 && (
        <FoundList found={found} chosen={chosen} onChosen={setChosen} shown={shown} onShow={setShown}>
          <CompanionList companions={companions} onChange={tick} />
        </FoundList>
      )}
      {shown ? (
        <FoundPreview key={shown.path} found={shown} />
      ) : (
        <div className="stack scroll grow found-page">
          {found.length === 0 && (
            <Empty
              icon={SearchX}
              title={t("No usable skill here")}
              text={t("A skill is a folder with a SKILL.md. Go back to try another address.")}
            />
          )}
          <SkippedList skipped={skipped} open />
          <ProblemList problems={warnings} />
        </div>
      )}
    </Dialog>
  );
}
