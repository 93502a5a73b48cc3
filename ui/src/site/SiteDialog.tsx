import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { ProblemList } from "../actions/ProblemList";
import { TaskState } from "../actions/TaskState";
import type { SiteChange, SiteExported, Skill } from "../api/bindings";
import { call, type Request } from "../api/call";
import { pick } from "../api/shell";
import { useDryRun } from "../api/useDryRun";
import { useTask } from "../api/useTask";
import { Dialog } from "../kit/Dialog";
import { ask, openDialog } from "../kit/dialogs";
import { Chips, Fact, Notice } from "../kit/display";
import { useShortPath } from "../kit/Path";
import { toast } from "../kit/toasts";
import { ids, isUnpublished } from "../library/actions";
import { SkillChooser } from "../library/SkillChooser";
import { versionLabel } from "../text/format";
import { plural, t } from "../text/i18n";

export const exportSite = (skills: Skill[] = []) =>
  openDialog(<ChooseDialog given={skills.filter((skill) => !isUnpublished(skill))} />);

function Changes({ plan: { skills, removed, warnings } }: { plan: SiteExported }) {
  const those = (wanted: SiteChange) =>
    skills.filter(({ change }) => change === wanted).map(({ name, version }) => `${name} ${versionLabel(version)}`);
  return (
    <>
      {removed.length > 0 && (
        <Notice tone="warn" icon={TriangleAlert}>
          <div className="stack tight">
            {t("The site has these now. You did not choose them, so they are taken off it.")}
            <Chips items={removed} />
          </div>
        </Notice>
      )}
      <ProblemList problems={warnings} />
      <dl className="facts">
        <Fact label={t("New")} list={those("added")} />
        <Fact label={t("Updated")} list={those("updated")} />
        <Fact label={t("Unchanged")} list={those("unchanged")} />
      </dl>
      <p className="faint">
        {t("Upload the folder with its .well-known folder. People then install with “npx skills add” and its address.")}
      </p>
    </>
  );
}

function PlanDialog({ request, done }: { request: Request<"export_site">; done: (site: SiteExported) => void }) {
  const { task: looking, plan, again } = useDryRun("export_site", request);
  const writing = useTask();
  async function write() {
    const site = await writing.run((options) => call("export_site", request, options));
    return site && done(site);
  }
  return (
    <Dialog
      title={t("Export to {path}?", { path: useShortPath()(request.to) })}
      text={t("Whoever can reach the site can read every file of these versions.")}
      cancel={t("Back")}
      submit={{ label: t("Export"), disabled: !plan, run: write }}
    >
      <TaskState task={plan ? writing : looking} onFixed={plan ? writing.cancel : again} />
      {plan && <Changes plan={plan} />}
    </Dialog>
  );
}

function ChooseDialog({ given }: { given: Skill[] }) {
  const [chosen, setChosen] = useState(given);

  async function proceed() {
    const to = await pick("folder", t("Choose the site's folder"));
    if (!to) return false;
    const site = await ask<SiteExported>((done) => <PlanDialog request={{ skills: ids(chosen), to }} done={done} />);
    if (!site) return false;
    const text = plural(site.skills.length, "Exported {count} skill to {to}", "Exported {count} skills to {to}", {
      to,
    });
    toast({ tone: "good", text });
  }

  return (
    <Dialog
      size="medium"
      flush
      title={t("Export as a static site")}
      text={t("A folder that any web server can serve, and that other tools install from.")}
      aside={<span className="faint">{plural(chosen.length, "{count} skill", "{count} skills")}</span>}
      submit={{ label: t("Choose a folder…"), disabled: chosen.length === 0, run: proceed }}
    >
      <SkillChooser chosen={chosen} onChange={setChosen} />
    </Dialog>
  );
}
