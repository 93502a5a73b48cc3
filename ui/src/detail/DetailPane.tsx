import { PanelRight } from "lucide-react";
import { useState } from "react";
import type { Skill } from "../api/bindings";
import { useRead } from "../api/queries";
import { type DetailTab, type FilePlace, navigate, useNavigation } from "../app/navigation";
import { useOffer } from "../commands/offers";
import { SkillFolders } from "../folders/SkillFolders";
import { Loaded } from "../kit/Loaded";
import { Scroll } from "../kit/Scroll";
import { Tabs } from "../kit/Tabs";
import { WhoSees } from "../sight/Visibility";
import { TestsTab } from "../testing/TestsTab";
import { t } from "../text/i18n";
import { memoWithText } from "../text/memoWithText";
import { SkillUse } from "../usage/SkillUse";
import { DetailHeader } from "./DetailHeader";
import { FilesTab } from "./FilesTab";
import { OverviewTab } from "./OverviewTab";
import { PromptTab } from "./PromptTab";
import { ReviewTab } from "./ReviewTab";
import { UsedByTab } from "./UsedByTab";
import { VersionsTab } from "./VersionsTab";
import "./detail.css";

const showTab = (detailTab: DetailTab) => navigate({ detailTab });

export const DetailPane = memoWithText(({ skill }: { skill: Skill }) => {
  const tab = useNavigation((state) => state.detailTab);
  /** Null for the latest. */
  const [version, setVersion] = useState<string | null>(null);
  const [file, setFile] = useState<FilePlace>({ path: "SKILL.md" });
  const read = useRead("show", { skill: skill.id, version }, { keep: true });

  const tabs: { id: DetailTab; label: string; count?: number }[] = [
    { id: "overview", label: t("Overview") },
    { id: "files", label: t("Files") },
    { id: "versions", label: t("Versions") },
    { id: "used_by", label: t("Used by") },
    { id: "review", label: t("Review"), count: skill.findings || undefined },
    { id: "prompt", label: t("Prompt") },
    { id: "tests", label: t("Tests") },
  ];
  useOffer({
    heading: t("Skill details"),
    minor: true,
    commands: tabs.map(({ id, label }) => ({ label, icon: PanelRight, run: () => showTab(id) })),
  });

  function openFile(place: FilePlace) {
    setFile(place);
    showTab("files");
  }

  return (
    <section className="column grow detail" aria-label={t("Skill details")} data-shown={skill.name}>
      <DetailHeader skill={skill} detail={read.data} version={version} onVersion={setVersion} />
      <Tabs label={t("Skill details")} value={tab} onChange={showTab} choices={tabs}>
        <Loaded read={read}>
          {(detail) =>
            tab === "files" ? (
              <FilesTab detail={detail} version={version} file={file} onOpen={setFile} canPurge />
            ) : (
              <Scroll className="grow" label={skill.name} key={tab}>
                <div className="stack detail-page">
                  {tab === "overview" && (
                    <OverviewTab skill={skill} detail={detail} version={version} onOpenFile={openFile} />
                  )}
                  {tab === "versions" && <VersionsTab skill={skill} problems={detail.problems} />}
                  {tab === "used_by" && <SkillUse skill={skill} />}
                  {tab === "used_by" && <UsedByTab skill={skill} detail={detail} />}
                  {tab === "used_by" && <SkillFolders skill={skill} />}
                  {tab === "review" && <ReviewTab skill={skill.id} version={version} onOpenFile={openFile} />}
                  {tab === "prompt" && <WhoSees skill={skill.id} />}
                  {tab === "prompt" && <PromptTab detail={detail} version={version} />}
                  {tab === "tests" && <TestsTab skill={skill} />}
                </div>
              </Scroll>
            )
          }
        </Loaded>
      </Tabs>
    </section>
  );
});
