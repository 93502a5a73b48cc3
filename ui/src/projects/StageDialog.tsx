import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { Project, Stage } from "../api/bindings";
import type { Request } from "../api/call";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Field, Input, TextArea } from "../kit/inputs";
import { t } from "../text/i18n";
import { Offers } from "./Offers";
import { fromMinutes, toMinutes } from "./timeLimit";

/** Without a stage, it adds one at the end. */
type Props = { project: Project; stage?: Stage };

function StageDialog({ project: { path, stages, inputs, problems }, stage }: Props) {
  const [name, setName] = useState(stage?.id ?? "");
  const [goal, setGoal] = useState(stage?.goal ?? "");
  const firstMinutes = toMinutes(stage?.timeout_ms ?? null);
  const [minutes, setMinutes] = useState(firstMinutes);
  const goalField = useRef<HTMLTextAreaElement>(null);
  const { refusal, onRefusal } = useRefusal();

  const id = name.trim();
  // `stage_set` would change the stage of that id, and not add one.
  const isTaken = id !== stage?.id && stages.some((other) => other.id === id);
  const timeout = fromMinutes(minutes);
  const earlier = stage ? stages.slice(0, stages.indexOf(stage)) : stages;

  function insert(text: string) {
    const field = goalField.current;
    if (!field) return;
    const { selectionStart: start, selectionEnd: end } = field;
    flushSync(() => setGoal(goal.slice(0, start) + text + goal.slice(end)));
    field.focus();
    field.setSelectionRange(start + text.length, start + text.length);
  }

  // Only what was changed here is sent, so that an edit made meanwhile to the file stays.
  const request: Request<"stage_set"> = {
    project: path,
    stage: stage?.id ?? id,
    rename: id,
    goal: goal === stage?.goal ? null : goal,
    timeout_ms: minutes === firstMinutes ? null : timeout,
  };
  return (
    <Dialog
      size="medium"
      title={stage ? t("Edit the stage {stage}", { stage: stage.id }) : t("Add a stage")}
      text={stage ? undefined : t("A stage is one step of the work. It gets only the skills that you tick for it.")}
      submit={{
        label: stage ? t("Save") : t("Add stage"),
        disabled: !id || isTaken || timeout === null,
        run: () => act("stage_set", request, { onRefusal, seen: problems }),
      }}
    >
      <div className="stage-fields">
        <Field
          label={t("Name")}
          help={isTaken ? t("Another stage has this name.") : t("Letters, digits, hyphens and underscores.")}
        >
          <Input value={name} onChange={setName} aria-invalid={isTaken} />
        </Field>
        <Field
          label={t("Time limit in minutes")}
          help={
            timeout === null
              ? t("Give a number above 0.")
              : t("An agent that works on this stage for longer is stopped.")
          }
        >
          <Input
            inputMode="decimal"
            placeholder={t("None")}
            value={minutes}
            onChange={setMinutes}
            aria-invalid={timeout === null}
          />
        </Field>
      </div>
      <div className="stack tight">
        <Field label={t("Goal")}>
          <TextArea
            ref={goalField}
            rows={5}
            value={goal}
            onChange={setGoal}
            placeholder={t("What the agent is to do in this stage")}
          />
        </Field>
        <Offers label={t("Insert an input")} texts={inputs.map(({ id }) => `{{${id}}}`)} onTake={insert} />
        <Offers label={t("Insert the outputs of")} texts={earlier.map(({ id }) => `{{${id}}}`)} onTake={insert} />
      </div>
      {refusal}
    </Dialog>
  );
}

export const editStage = (project: Project, stage?: Stage) =>
  openDialog(<StageDialog project={project} stage={stage} />);
