import { FileArchive, FolderOpen } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { ProblemNotice } from "../actions/ProblemList";
import type { Scan } from "../api/bindings";
import { call } from "../api/call";
import { useTask } from "../api/useTask";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Fact } from "../kit/display";
import { Field, Input } from "../kit/inputs";
import { TaskProgress } from "../kit/TaskProgress";
import { t } from "../text/i18n";
import { FoundDialog } from "./FoundDialog";
import { pickSource } from "./open";
import "./sources.css";

const Examples = () => (
  <dl className="facts small source-examples">
    <Fact label={t("GitHub")}>
      <code>{t("owner/repo, owner/repo@skill, owner/repo#branch")}</code>
    </Fact>
    <Fact label={t("Any git host")}>
      <code>{t("https://host/team/skills.git, git@host:team/skills")}</code>
    </Fact>
    <Fact label={t("Archive or site")}>
      <code>{t("https://host/skills.zip, https://host")}</code>
    </Fact>
    <Fact label={t("A pasted line")}>
      <code>{t("npx skills add owner/repo")}</code>
    </Fact>
  </dl>
);

/** A `source` is read at once, unless it is `fromLink`. */
export function AddSourceDialog({ source, fromLink = false }: { source?: string; fromLink?: boolean }) {
  const [address, setAddress] = useState(source ?? "");
  const [scan, setScan] = useState<Scan | null>(null);
  const task = useTask();

  async function read(from: string | null | undefined) {
    if (!from) return false;
    setAddress(from);
    const found = await task.run((options) => call("scan", { source: from.trim() }, options));
    if (found) setScan(found);
    return false;
  }

  const readGiven = useEffectEvent(() => void (fromLink || read(source)));
  useEffect(() => readGiven(), []);

  if (scan) return <FoundDialog scan={scan} onBack={() => setScan(null)} />;
  const browse = (
    <>
      <Button icon={FolderOpen} disabled={task.running} onClick={async () => read(await pickSource("folder"))}>
        {t("Folder…")}
      </Button>
      <Button icon={FileArchive} disabled={task.running} onClick={async () => read(await pickSource("file"))}>
        {t("File…")}
      </Button>
    </>
  );
  return (
    <Dialog
      size="medium"
      title={fromLink ? t("Add a source from a link?") : t("Add source")}
      text={
        fromLink
          ? t("A link asks Skillyard to look at this address. Nothing has been fetched or added yet.")
          : t("You see what it holds before anything is added. Nothing in it is run.")
      }
      aside={browse}
      submit={{ label: t("Find skills"), disabled: !address.trim() || task.running, run: () => read(address) }}
    >
      <Field label={t("Address or path")}>
        <Input value={address} onChange={setAddress} readOnly={task.running} />
      </Field>
      {task.problem && (
        <div role="alert">
          <ProblemNotice problem={task.problem} />
        </div>
      )}
      {task.running ? <TaskProgress task={task} /> : !fromLink && <Examples />}
    </Dialog>
  );
}
