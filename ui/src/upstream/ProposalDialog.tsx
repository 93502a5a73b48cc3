import { Copy, Download, SquareArrowOutUpRight } from "lucide-react";
import { useState } from "react";
import { act, complain } from "../actions/act";
import { copy } from "../actions/copy";
import { useRefusal } from "../actions/useRefusal";
import type { Proposed } from "../api/bindings";
import { call } from "../api/call";
import { useRead } from "../api/queries";
import { openLink, pick } from "../api/shell";
import { DiffView } from "../diff/DiffView";
import { saveAll } from "../editor/buffers";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Disclosure } from "../kit/display";
import { Field, Input, TextArea } from "../kit/inputs";
import { Loaded } from "../kit/Loaded";
import { toast } from "../kit/toasts";
import { t } from "../text/i18n";

export async function openProposal(name: string) {
  await saveAll();
  openDialog(<ProposalDialog name={name} />);
}

function PushedDialog({ branch, repository, url }: Proposed) {
  const open = url && (
    <Button look="primary" icon={SquareArrowOutUpRight} onClick={() => openLink(url).catch(complain)}>
      {t("Open a pull request")}
    </Button>
  );
  return (
    <Dialog sticky title={t("Pushed the branch {branch}", { branch })} actions={open}>
      <p className="selectable soft">{url ?? t("Ask for it to be merged from {repository}.", { repository })}</p>
    </Dialog>
  );
}

function ProposalDialog({ name }: { name: string }) {
  const read = useRead("patch", { skill: name }, { fresh: true });
  const patch = read.isFetching || read.error ? undefined : read.data;
  const [message, setMessage] = useState("");
  const [fork, setFork] = useState("");
  const [branch, setBranch] = useState("");
  const [pushed, setPushed] = useState<Proposed | null>(null);
  const { refusal, onRefusal } = useRefusal();

  async function push() {
    const request = { skill: name, message, to: fork.trim() || null, branch: branch.trim() || null };
    setPushed(await act("propose", request, { onRefusal, quiet: true }));
    return null;
  }

  async function save() {
    const to = await pick("patch", t("Save the patch"), `${name}.patch`);
    if (to && (await call("patch", { skill: name, to }).catch(complain))) toast({ tone: "good", text: t("Saved") });
  }

  if (pushed) return <PushedDialog {...pushed} />;
  return (
    <Dialog
      size="medium"
      sticky
      title={t("Send the change to {name} upstream", { name })}
      text={
        patch && t("As it applies to {source} now. Only these lines leave this computer.", { source: patch.source })
      }
      submit={patch?.can_push ? { label: t("Push a branch"), run: push } : undefined}
      actions={
        patch && (
          <>
            <Button icon={Copy} onClick={() => copy(patch.patch)}>
              {t("Copy the patch")}
            </Button>
            <Button icon={Download} onClick={save}>
              {t("Save the patch…")}
            </Button>
          </>
        )
      }
    >
      <Loaded read={{ ...read, data: patch }}>
        {({ files, can_push }) => (
          <>
            {can_push && (
              <>
                <Field label={t("Commit message")}>
                  <TextArea rows={2} value={message} onChange={setMessage} placeholder={`Improve ${name}`} />
                </Field>
                <Field label={t("Your fork")} help={t("Leave it empty if you may push to the source itself.")}>
                  <Input value={fork} onChange={setFork} placeholder="git@github.com:you/skills.git" />
                </Field>
                <Disclosure summary={t("Name the branch")}>
                  <Input aria-label={t("Branch")} value={branch} onChange={setBranch} />
                </Disclosure>
                {refusal}
              </>
            )}
            <DiffView diff={{ from: null, to: name, files }} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
