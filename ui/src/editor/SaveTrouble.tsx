import { FileDiff } from "lucide-react";
import { ProblemNotice } from "../actions/ProblemList";
import { HunkLines } from "../diff/DiffView";
import { Button } from "../kit/Button";
import { Badge, Notice } from "../kit/display";
import { Scroll } from "../kit/Scroll";
import { t } from "../text/i18n";
import type { FileBuffer } from "./FileBuffer";

function Clash({ buffer }: { buffer: FileBuffer }) {
  const hunks = buffer.state.clash ?? [];
  const choices = (
    <>
      <Button compact onClick={buffer.keepMine}>
        {t("Keep my text")}
      </Button>
      <Button compact onClick={buffer.takeTheirs}>
        {t("Take the outside change")}
      </Button>
    </>
  );
  return (
    <div className="stack tight">
      <Notice tone="warn" icon={FileDiff} actions={choices}>
        {hunks.length > 0
          ? t(
              "The lines that you were typing in were changed outside too. Choose a side for those; the rest is merged.",
            )
          : t("This file was deleted or replaced outside while you were typing.")}
      </Notice>
      {hunks.length > 0 && (
        <Scroll className="card diff clash" label={t("Differences")}>
          <div className="row card-row">
            <Badge tone="bad">− {t("Outside")}</Badge>
            <Badge tone="good">+ {t("Mine")}</Badge>
          </div>
          {hunks.map((hunk) => (
            <HunkLines key={hunk.header} hunk={hunk} />
          ))}
        </Scroll>
      )}
    </div>
  );
}

/** Why typing is not saved, if it is not. Its parent renders it again when the buffer changes. */
export function SaveTrouble({ buffer }: { buffer: FileBuffer }) {
  const { unsaved, clash, problem } = buffer.state;
  if (!unsaved || !(clash || problem)) return null;
  const again = (
    <Button compact onClick={clash ? buffer.keepMine : buffer.save}>
      {t("Try again")}
    </Button>
  );
  return (
    <div className="items save-trouble" role="alert">
      {problem ? <ProblemNotice problem={problem} action={again} /> : <Clash buffer={buffer} />}
    </div>
  );
}
