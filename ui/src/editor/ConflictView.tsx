import { GitMerge } from "lucide-react";
import { useStore } from "zustand";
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
import { useBuffer } from "./buffers";
import { toEditorText } from "./lineEndings";
import { SaveTrouble } from "./SaveTrouble";

type Props = { draft: Draft; path: string };

function OneSided({ path, sides: { mine, theirs, binary, typing } }: { path: string; sides: ConflictSides }) {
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
        {typing
          ? t("The file is gone. You had typed this:")
          : mine === null
            ? t("You deleted this file, and the other side changed it to this:")
            : t("The other side deleted this file, which you had changed to this:")}
      </p>
      <CodeEditor path={path} value={toEditorText(left)} />
    </>
  );
}

/** Mine is the draft's file itself, so typing there is saved like any other. */
function BothSides({ name, path, theirs, typing }: { name: string; path: string; theirs: string; typing: boolean }) {
  const buffer = useBuffer(name, path);
  const { stored, text, problem, unsaved } = useStore(buffer.store);
  return (
    <>
      <SaveTrouble buffer={buffer} />
      <div className="bar slim merge-heads">
        <h3 className="grow clip accent">
          {typing ? t("The file") : t("Mine")} <span className="eyebrow">{t("Edit it here")}</span>
        </h3>
        <h3 className="grow clip warn">
          {typing ? t("My typing") : t("Theirs")}{" "}
          <span className="eyebrow">
            {typing ? t("From before the window closed") : t("From an update or a folder")}
          </span>
        </h3>
      </div>
      <Loaded read={{ data: stored, error: unsaved ? null : problem, refetch: buffer.reload }}>
        {() => <MergeEditor path={path} mine={text} theirs={toEditorText(theirs)} onChange={buffer.edit} />}
      </Loaded>
    </>
  );
}

function Resolver({ draft: { name, conflicts }, path, sides }: Props & { sides: ConflictSides }) {
  const { mine, theirs, typing } = sides;

  async function resolve(choice: Resolution) {
    if (await act("resolve", { name, path, with: choice }))
      openEditor(name, conflicts.find((other) => other !== path) ?? path);
  }

  const choices: Command[] = [
    { label: typing ? t("Keep the file") : t("Keep mine"), run: () => resolve("mine") },
    { label: typing ? t("Take my typing") : t("Take theirs"), run: () => resolve("theirs") },
  ];
  useOffer({ heading: t("Conflict in {path}", { path }), commands: choices });

  return (
    <>
      <header className="row wrap conflict-bar">
        <div className="conflict-text">
          <h2>{t("Conflict in {path}", { path })}</h2>
          <p className="faint">
            {typing
              ? t("Another program changed this file while you were typing. Both texts are kept.")
              : t("Both sides changed the same place. Everything else is merged already.")}
          </p>
        </div>
        {choices.map((choice) => (
          <Button key={choice.label} onClick={choice.run}>
            {choice.label}
          </Button>
        ))}
      </header>
      {mine === null || theirs === null ? (
        <OneSided path={path} sides={sides} />
      ) : (
        <BothSides name={name} path={path} theirs={theirs} typing={typing} />
      )}
    </>
  );
}

export function ConflictView({ draft, path }: Props) {
  const read = useRead("conflict", { name: draft.name, path });
  return (
    <section className="column grow" aria-label={t("Merge")}>
      <Loaded read={read}>{(sides) => <Resolver draft={draft} path={path} sides={sides} />}</Loaded>
    </section>
  );
}
