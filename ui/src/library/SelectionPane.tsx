import { Download, Globe, PackageMinus, Tag, Trash2 } from "lucide-react";
import { act } from "../actions/act";
import type { Skill } from "../api/bindings";
import { forgetCommand } from "../folders/forget";
import { Button } from "../kit/Button";
import { Chips } from "../kit/display";
import { LabelledSwitch } from "../kit/Switch";
import { ContradictionButton } from "../matching/ContradictionButton";
import { ManualSwitch } from "../organising/ManualSwitch";
import { SelectionMenus } from "../organising/SelectionMenus";
import { exportSite } from "../site/SiteDialog";
import { firstFew } from "../text/format";
import { formatNumber, plural, t } from "../text/i18n";
import { ids, installable, installedOf, removable, switchAll } from "./actions";
import { CategoryMenu } from "./CategoryMenu";

const NAMES_SHOWN = 40;

function stateOf(skills: Skill[], flag: "enabled" | "global") {
  const count = skills.filter((skill) => skill[flag]).length;
  return {
    on: count > 0 && count === skills.length,
    mixed: count > 0 && count < skills.length,
    disabled: skills.length === 0,
  };
}

export function SelectionPane({ skills }: { skills: Skill[] }) {
  const installed = installedOf(skills);
  const idle = installable(skills);
  const forget = forgetCommand(installed);
  return (
    <section className="scroll detail" aria-label={t("Selection")}>
      <div className="stack detail-page">
        <div>
          <h1 className="detail-title">{plural(skills.length, "{count} skill selected", "{count} skills selected")}</h1>
          <p className="faint">{t("One Undo takes back a change to all of them.")}</p>
        </div>
        <div className="row wrap detail-switches">
          <LabelledSwitch
            label={t("Enabled")}
            {...stateOf(installed, "enabled")}
            onChange={(on) => switchAll(skills, on)}
          />
          <LabelledSwitch
            label={t("Global")}
            {...stateOf(installed, "global")}
            onChange={(on) => act("set_global", { skills: ids(installed), on })}
          />
          <ManualSwitch skills={installed} />
          {installed.length > 0 && installed.length < skills.length && (
            <span className="faint">
              {plural(installed.length, "For the {count} that is installed", "For the {count} that are installed")}
            </span>
          )}
        </div>
        <SelectionMenus skills={skills} />
        <div className="row wrap">
          {idle.length > 0 && (
            <Button look="primary" icon={Download} onClick={() => act("install", { skills: ids(idle) })}>
              {t("Install {count}", { count: formatNumber(idle.length) })}
            </Button>
          )}
          {installed.length > 0 && (
            <Button icon={PackageMinus} onClick={() => act("uninstall", { skills: ids(installed) })}>
              {t("Uninstall {count}", { count: formatNumber(installed.length) })}
            </Button>
          )}
          {installed.length > 0 && (
            <Button icon={forget.icon} onClick={forget.run}>
              <span>{forget.label}</span>
              <span className="count">{forget.note}</span>
            </Button>
          )}
          <CategoryMenu skills={skills} trigger={<Button icon={Tag}>{t("Category")}</Button>} />
          <ContradictionButton names={skills.map(({ name }) => name)} />
          <Button icon={Globe} onClick={() => exportSite(skills)}>
            {t("Export as a static site…")}
          </Button>
          <Button
            icon={Trash2}
            disabled={removable(skills).length === 0}
            onClick={() => act("remove", { skills: ids(removable(skills)) })}
          >
            {t("Remove from Library")}
          </Button>
        </div>
        <Chips
          items={firstFew(
            skills.map(({ name }) => name),
            NAMES_SHOWN,
          )}
        />
      </div>
    </section>
  );
}
