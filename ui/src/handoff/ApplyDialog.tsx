import { useState } from "react";
import { act } from "../actions/act";
import { TaskState } from "../actions/TaskState";
import { useRefusal } from "../actions/useRefusal";
import { useRead } from "../api/queries";
import { pick } from "../api/shell";
import { useTask } from "../api/useTask";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Field, Select } from "../kit/inputs";
import { Path } from "../kit/Path";
import { t } from "../text/i18n";

export async function takeHandoff(project = "") {
  const file = await pick("file", t("Choose a hand-off file"));
  if (file) openDialog(<ApplyDialog file={file} first={project} />);
}

function ApplyDialog({ file, first }: { file: string; first: string }) {
  const projects = useRead("projects", {}).data?.projects ?? [];
  const [project, setProject] = useState(first);
  const task = useTask();
  const { refusal, onRefusal } = useRefusal();
  const apply = () =>
    task.run((options) => act("handoff_apply", { file, project: project || null }, { ...options, onRefusal }));
  return (
    <Dialog
      title={t("Import a hand-off file")}
      text={t("Its skills are downloaded, verified and pinned. Take it only from someone whose skills you would run.")}
      submit={{ label: t("Download and install"), run: apply }}
    >
      <Path path={file} />
      <Field label={t("Install them in")}>
        <Select value={project} onChange={setProject}>
          <option value="">{t("The global folders")}</option>
          {projects
            .filter(({ available }) => available)
            .map(({ id, path }) => (
              <option key={path} value={path}>
                {id}
              </option>
            ))}
        </Select>
      </Field>
      <TaskState task={task} />
      {refusal}
    </Dialog>
  );
}
