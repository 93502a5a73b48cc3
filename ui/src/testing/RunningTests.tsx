import { LoaderCircle } from "lucide-react";
import { navigate, revealSkill } from "../app/navigation";
import { t } from "../text/i18n";
import { useRunning } from "./running";

/** For the status bar. A test costs money, so it stays in sight wherever the user goes. */
export function RunningTests() {
  function show(skill: string) {
    revealSkill(skill);
    navigate({ detailTab: "tests" });
  }
  return Object.entries(useRunning()).map(
    ([skill, running]) =>
      running && (
        <button key={skill} type="button" onClick={() => show(skill)}>
          <LoaderCircle className="spin" />
          {running.progress?.total
            ? t("Testing {name}: {done} of {total}", {
                name: running.name,
                done: running.progress.done,
                total: running.progress.total,
              })
            : t("Testing {name}", { name: running.name })}
        </button>
      ),
  );
}
