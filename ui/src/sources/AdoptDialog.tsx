import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import type { Adopted, Unmanaged } from "../api/bindings";
import { useRead } from "../api/queries";
import { revealSkill } from "../app/navigation";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Badge, Empty, TwoLines } from "../kit/display";
import { CheckRow } from "../kit/inputs";
import { Loaded } from "../kit/Loaded";
import { useShortPath } from "../kit/Path";
import { toggled } from "../kit/toggled";
import { plural, t } from "../text/i18n";
import { SkippedList } from "./SkippedList";

export const openAdopt = () => openDialog(<AdoptDialog />);

/** Says what an adoption had to leave where it was. */
export function reportLeftAlone({ skipped }: Adopted) {
  if (skipped.length === 0) return;
  openDialog(
    <Dialog size="medium" title={t("Some were left as they are")}>
      <SkippedList skipped={skipped} open />
    </Dialog>,
  );
}

function AdoptDialog() {
  const read = useRead("unmanaged", {}, { fresh: true });
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const short = useShortPath();
  const all = read.data?.skills ?? [];
  const isChosen = ({ paths }: Unmanaged) => !paths.some((path) => leftOut.includes(path));
  const chosen = all.filter(isChosen);
  const choose = (skills: Unmanaged[], on: boolean) =>
    setLeftOut(
      toggled(
        leftOut,
        skills.flatMap(({ paths }) => paths),
        !on,
      ),
    );

  async function run() {
    const adopted = await act("adopt", { skills: chosen.flatMap(({ paths }) => paths) });
    if (adopted?.skills[0]) revealSkill(adopted.skills[0].id);
    if (adopted) reportLeftAlone(adopted);
    return adopted;
  }

  return (
    <Dialog
      size="medium"
      title={t("Adopt existing skills")}
      text={t("Each is stored in the Library, and its folder becomes a link. Undo puts it back.")}
      aside={
        all.length > 1 && (
          <CheckRow
            className="row"
            label={t("All")}
            checked={chosen.length === all.length}
            mixed={chosen.length > 0 && chosen.length < all.length}
            onChange={(on) => choose(all, on)}
          >
            {t("All")}
          </CheckRow>
        )
      }
      submit={
        all.length > 0
          ? {
              label: plural(chosen.length, "Adopt {count} skill", "Adopt {count} skills"),
              disabled: chosen.length === 0,
              run,
            }
          : undefined
      }
    >
      <Loaded read={read}>
        {({ skills, skipped }) => (
          <>
            {skills.length === 0 ? (
              <Empty
                icon={CircleCheck}
                title={t("Nothing to adopt")}
                text={t("Your agents' and projects' folders hold no skill that Skillyard does not manage.")}
              />
            ) : (
              <div className="card">
                {skills.map((skill) => {
                  const { name, paths, source } = skill;
                  const marks = (
                    <>
                      {paths.length > 1 && (
                        <Badge>{plural(paths.length, "{count} copy", "{count} identical copies")}</Badge>
                      )}
                      {source && <span className="clip small faint">{t("from {source}", { source })}</span>}
                    </>
                  );
                  return (
                    <CheckRow
                      key={paths[0]}
                      className="card-row"
                      label={name}
                      checked={isChosen(skill)}
                      onChange={(on) => choose([skill], on)}
                    >
                      <TwoLines title={name} marks={marks} text={paths.map(short).join(", ")} />
                    </CheckRow>
                  );
                })}
              </div>
            )}
            <SkippedList skipped={skipped} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
