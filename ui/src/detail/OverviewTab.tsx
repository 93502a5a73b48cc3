import { ChevronDown } from "lucide-react";
import type { Skill, SkillDetail } from "../api/bindings";
import { type FilePlace, navigate, revealSkill } from "../app/navigation";
import { ConnectionStates } from "../connections/ConnectionStates";
import { Button } from "../kit/Button";
import { Fact } from "../kit/display";
import { useShortPath } from "../kit/Path";
import { CategoryMenu } from "../library/CategoryMenu";
import { categoryIcon, categoryLabel } from "../library/categories";
import { groupLabelOf, useWholeLibrary } from "../library/useLibrary";
import { Markdown } from "../markdown/Markdown";
import { LabelFacts } from "../organising/LabelFacts";
import { SkillRights } from "../rights/SkillRights";
import { ServerCard } from "../servers/ServerCard";
import { TokenCost } from "../sight/TokenCost";
import { SeenBy } from "../sight/Visibility";
import { TeamFacts } from "../teams/TeamFacts";
import { t } from "../text/i18n";
import { UseFact } from "../usage/SkillUse";
import { InputFacts } from "./Inputs";
import { SkillNotices } from "./SkillNotices";

type Props = {
  skill: Skill;
  detail: SkillDetail;
  version: string | null;
  onOpenFile: (place: FilePlace) => void;
};

export function OverviewTab({ skill, detail, version, onOpenFile }: Props) {
  const library = useWholeLibrary();
  const { fields, files } = detail;
  const { shadows } = skill;
  const short = useShortPath();
  const category = (
    <Button
      look="ghost"
      compact
      className="inline-choice"
      icon={categoryIcon(skill.category)}
      title={t("Choose a category")}
    >
      {categoryLabel(skill.category)}
      {skill.category_inferred && <span className="faint">{t("(inferred)")}</span>}
      <ChevronDown />
    </Button>
  );
  return (
    <div className="overview">
      <div className="stack">
        <SkillNotices skill={skill} detail={detail} />
        {detail.description && <p className="lead selectable">{detail.description}</p>}
        <ServerCard detail={detail} version={version} />
      </div>
      <dl className="facts">
        <TeamFacts skill={skill} />
        <Fact label={t("Category")}>
          <CategoryMenu skills={[skill]} trigger={category} />
        </Fact>
        <LabelFacts skill={skill} />
        <UseFact skill={skill} />
        <Fact label={t("Seen by")}>
          <SeenBy skill={skill} />
        </Fact>
        <Fact label={t("On disk")}>
          {detail.used_by.some(({ links }) => links.length > 0) && (
            <button type="button" className="link accent" onClick={() => navigate({ detailTab: "used_by" })}>
              {t("Folders and local files")}
            </button>
          )}
        </Fact>
        <Fact label={t("Tokens")}>
          <TokenCost skill={skill.id} version={version} />
        </Fact>
        <Fact label={t("Triggers")} list={fields.triggers} />
        <InputFacts name={skill.name} inputs={detail.inputs} />
        <Fact label={t("Required tools")} list={fields.required_tools} mono />
        <Fact label={t("Connects to")}>
          {fields.connects.length > 0 && <ConnectionStates names={fields.connects} />}
        </Fact>
        <Fact label={t("Needs")} list={detail.needs} />
        <Fact label={t("Needed by")} list={detail.needed_by} />
        <SkillRights detail={detail} />
        <Fact label={t("Used instead of")}>
          {shadows && (
            <button type="button" className="link accent" onClick={() => revealSkill(shadows)}>
              {t("The one in {group}", { group: groupLabelOf(library, shadows) })}
            </button>
          )}
        </Fact>
        <Fact label={t("Author")}>{fields.author}</Fact>
        <Fact label={t("Author's version")}>{skill.origin === "imported" && detail.declared_version}</Fact>
        <Fact label={t("Licence")}>{fields.license}</Fact>
        <Fact label={t("Source")}>{skill.source && short(skill.source)}</Fact>
        <Fact label={t("Path in source")}>{skill.source_path !== "." && skill.source_path}</Fact>
      </dl>
      <Markdown
        text={detail.body}
        place={{ skill: skill.id, version, path: "SKILL.md", files, openFile: (path) => onOpenFile({ path }) }}
      />
    </div>
  );
}
