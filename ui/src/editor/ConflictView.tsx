import { GitMerge } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import type { ConflictSides, Draft, Resolution } from "../api/bindings";
import { useRead } from "../api/queries";
import { openEditor } from "../app/navigation";
import { CodeEditor } from "../code/CodeEditor";
import { MergeEditor } from "../code/MergeEditor";
import type { Command } from "../commands/command";
import { useOffer } from "../commands/offers";
import { Button } from "../kit/Button";
import { Empty } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { t } from "../text/i18n";
import { toEditorText, toStoredText } from "./lineEndings";

type Props = { draft: Draft; path: string };

function OneSided({ path, sides: { mine, theirs, binary } }: { path: string; sides: ConflictSides }) {
  const left = mine ?? theirs;
  if (binary || left === null) {
    return (
      <Empty
        icon={GitMerge}
        title={t("Both sides changed this file")}
        text={t("It is not text, so it cannot be merged. Choose one side.")}
      />
    );
  }
  return (
    <>
      <p className="bar slim soft">
        {mine === null
          ? t("You deleted this file, and the other side changed it to this:")
          : t("The other side deleted this file, which you had changed to this:")}
      </p>
      <CodeEditor path={path} value={toEditorText(left)} />
    </>
  );
}

/** Edits that are not used yet, by the conflict they answer, so that a look at another file loses none. */
const unfinished = new Map<string, string>();

function Resolver({ draft: { name, conflicts }, path, sides }: Props & { sides: ConflictSides }) {
  const { mine, theirs } = sides;
  const conflict = JSON.stringify([name, path, mine, theirs]);
  const [edited, setEdited] = useState(unfinished.get(conflict) ?? null);

  function edit(text: string) {
    unfinished.set(conflict, text);
    setEdited(text);
  }

  async function resolve(choice: Resolution) {
    if (await act("resolve", { name, path, with: choice }))
      openEditor(name, conflicts.find((other) => other !== path) ?? path);
  }

  const choices: Command[] = [
    { label: t("Keep mine"), run: () => resolve("mine") },
    { label: t("Take theirs"), run: () => resolve("theirs") },
  ];
  const own = mine !== null &&
    theirs !== null && {
      label: t("Use my edit"),
      disabled: edited === null,
      run: () => resolve({ text: toStoredText(edited ?? "", mine) }),
    };
  if (own) choices.push(own);
  useOffer({ heading: t("Conflict in {path}", { path }), commands: choices });

  return (
    <>
      <header className="row wrap conflict-bar">
        <div className="conflict-text">
          <h2>{t("Conflict in {path}", { path })}</h2>
          <p className="faint">{t("Both sides changed the same place. Everything else is merged already.")}</p>
        </div>
        {choices.map((choice) => (
          <Button
            key={choice.label}
            look={choice === own ? "primary" : "plain"}
            disabled={choice.disabled}
            onClick={choice.run}
          >
            {choice.label}
          </Button>
        ))}
      </header>
      {mine === null || theirs === null ? (
        <OneSided path={path} sides={sides} />
      ) : (
        <>
          <div className="bar slim merge-heads">
            <h3 className="grow clip accent">
              {t("Mine")} <span className="eyebrow">{t("Edit it here")}</span>
            </h3>
            <h3 className="grow clip warn">
              {t("Theirs")} <span className="eyebrow">{t("From an update or a folder")}</span>
            </h3>
          </div>
          <MergeEditor path={path} mine={edited ?? toEditorText(mine)} theirs={toEditorText(theirs)} onChange={edit} />
        </>
      )}
    </>
  );
}

export function ConflictView({ draft, path }: Props) {
  const read = useRead("conflict", { name: draft.name, path });
  return (
    <section className="column grow" aria-label={t("Merge")}>
      <Loaded read={read}>
        {(sides) => <Resolver key={JSON.stringify(sides)} draft={draft} path={path} sides={sides} />}
      </Loaded>
    </section>
  );
}
