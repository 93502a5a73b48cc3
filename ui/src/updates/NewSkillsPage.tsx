import { BellOff, PackagePlus } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { complain } from "../actions/act";
import { ProblemNotice } from "../actions/ProblemList";
import type { NewInSource, Scan } from "../api/bindings";
import { call } from "../api/call";
import { refreshAfter } from "../api/queries";
import { useTask } from "../api/useTask";
import { useOffer } from "../commands/offers";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog, useCloseDialog } from "../kit/dialogs";
import { Scroll } from "../kit/Scroll";
import { TaskProgress } from "../kit/TaskProgress";
import { FoundDialog } from "../sources/FoundDialog";
import { t } from "../text/i18n";

/** The source as it is now, with its new skills first and only those ticked. */
function ChooseDialog({ arrived: { source, skills } }: { arrived: NewInSource }) {
  const [scan, setScan] = useState<Scan>();
  const task = useTask();
  const close = useCloseDialog();

  const read = useEffectEvent(async () => {
    const whole = await task.run((options) => call("scan", { source: source.address }, options));
    if (!whole) return;
    const names = new Set(skills.map(({ name }) => name));
    const found = whole.found.map((skill) => ({ ...skill, selected: skill.selected && names.has(skill.name) }));
    setScan({ ...whole, found: found.sort((a, b) => Number(b.selected) - Number(a.selected)) });
  });
  useEffect(() => void read(), []);

  if (scan) return <FoundDialog scan={scan} onBack={close} />;
  return (
    <Dialog title={t("Checking {source}", { source: source.label })}>
      {task.problem ? <ProblemNotice problem={task.problem} /> : <TaskProgress task={{ ...task, cancel: close }} />}
    </Dialog>
  );
}

export function NewSkillsPage({ arrived }: { arrived: NewInSource }) {
  const { source, skills } = arrived;
  const heading = t("New in {source}", { source: source.label });
  const add = {
    label: t("Review and add…"),
    icon: PackagePlus,
    run: () => openDialog(<ChooseDialog arrived={arrived} />),
  };
  const dismiss = {
    label: t("Not interested"),
    icon: BellOff,
    run: () => call("dismiss_new", { sources: [source.id] }).then(() => refreshAfter("dismiss_new"), complain),
  };
  useOffer({ heading, commands: [add, dismiss] });
  return (
    <section className="column grow" aria-label={heading}>
      <header className="bar">
        <h1 className="clip grow">{heading}</h1>
        <Button onClick={dismiss.run}>{dismiss.label}</Button>
        <Button look="primary" onClick={add.run}>
          {add.label}
        </Button>
      </header>
      <Scroll className="grow" label={source.label}>
        <div className="page stack">
          <p className="soft">{t("These arrived after you added the source. None is in your Library.")}</p>
          <ul className="card">
            {skills.map(({ name, description }) => (
              <li key={name} className="card-row">
                <div className="grow selectable">
                  <p className="medium">{name}</p>
                  <p className="faint">{description}</p>
                </div>
              </li>
            ))}
          </ul>
        </div>
      </Scroll>
    </section>
  );
}
