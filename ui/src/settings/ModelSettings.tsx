import { Download, FolderOpen, Trash2 } from "lucide-react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { SentenceModel } from "../api/bindings";
import { pick } from "../api/shell";
import { useTask } from "../api/useTask";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Badge, Section, TwoLines } from "../kit/display";
import { useShortPath } from "../kit/Path";
import { TaskProgress } from "../kit/TaskProgress";
import { formatSize } from "../text/format";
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

export function ModelSettings({ model: { name, download_bytes, downloaded, folder } }: { model: SentenceModel }) {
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
            text={folder ? short(folder) : name}
          />
          {!task.running && (
            <div className="row">
              <Button look="ghost" icon={FolderOpen} onClick={choose}>
                {t("Choose a folder…")}
              </Button>
              {folder ? (
                <Button onClick={() => act("stop_model", {})}>{t("Turn off")}</Button>
              ) : (
                <Button icon={downloaded ? undefined : Download} onClick={() => start()}>
                  {downloaded ? t("Turn on") : t("Download {size}", { size })}
                </Button>
              )}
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
            <Button look="ghost" icon={Trash2} onClick={() => openDialog(<DeleteDialog size={size} />)}>
              {t("Delete the download…")}
            </Button>
          </div>
        )}
      </div>
      {refusal}
    </Section>
  );
}
