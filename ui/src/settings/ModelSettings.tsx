import { Download, FolderOpen, Trash2 } from "lucide-react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { SentenceModel } from "../api/bindings";
import { pick } from "../api/shell";
import { useTask } from "../api/useTask";
import type { Command } from "../commands/command";
import { useOffer } from "../commands/offers";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Badge, Section, TwoLines } from "../kit/display";
import { useShortPath } from "../kit/Path";
import { TaskProgress } from "../kit/TaskProgress";
import { formatList, formatSize } from "../text/format";
import { t } from "../text/i18n";

function DeleteDialog({ size }: { size: string }) {
  return (
    <Dialog
      title={t("Delete the download?")}
      text={t("This frees {size} and turns matching by meaning off. You can download it again.", { size })}
      submit={{ label: t("Delete"), run: () => act("stop_model", { delete: true }) }}
    />
  );
}

export function ModelSettings({ model }: { model: SentenceModel }) {
  const { name, english_name, download_bytes, downloaded, folder } = model;
  const task = useTask();
  const { refusal, onRefusal } = useRefusal();
  const short = useShortPath();
  const size = formatSize(download_bytes);

  function start(folder?: string) {
    onRefusal(undefined);
    return task.run((options) => act("use_model", { folder }, { ...options, onRefusal }));
  }

  async function choose() {
    const chosen = await pick("folder", t("Choose a sentence model"));
    if (chosen) await start(chosen);
  }

  const switching: Command = folder
    ? { label: t("Turn off"), run: () => act("stop_model", {}) }
    : {
        label: downloaded ? t("Turn on") : t("Download {size}", { size }),
        icon: downloaded ? undefined : Download,
        run: () => start(),
      };
  const choosing = { label: t("Choose a folder…"), icon: FolderOpen, run: choose };
  const deleting = {
    label: t("Delete the download…"),
    icon: Trash2,
    run: () => openDialog(<DeleteDialog size={size} />),
  };
  useOffer({
    heading: t("Sentence model"),
    commands: task.running ? [] : [switching, choosing, downloaded && deleting],
  });

  return (
    <Section
      title={t("Matching by meaning")}
      text={t("A sentence model finds skills across wordings and languages. No request leaves this computer.")}
    >
      <div className="card">
        <div className="card-row wrap">
          <TwoLines
            title={t("Sentence model")}
            marks={folder ? <Badge tone="good">{t("on")}</Badge> : <Badge>{t("off")}</Badge>}
            text={folder ? short(folder) : formatList([english_name, name].map((full) => full.replace(/.*\//, "")))}
          />
          {!task.running && (
            <div className="row">
              <Button look="ghost" icon={choosing.icon} onClick={choosing.run}>
                {choosing.label}
              </Button>
              <Button icon={switching.icon} onClick={switching.run}>
                {switching.label}
              </Button>
            </div>
          )}
        </div>
        {task.running && (
          <div className="padded">
            <TaskProgress task={task} format={formatSize} />
          </div>
        )}
        {downloaded && !task.running && (
          <div className="card-row">
            <span className="grow soft">{t("The download takes {size}.", { size })}</span>
            <Button look="ghost" icon={deleting.icon} onClick={deleting.run}>
              {deleting.label}
            </Button>
          </div>
        )}
      </div>
      {refusal}
    </Section>
  );
}
