import { Copy } from "lucide-react";
import { copy } from "../actions/copy";
import type { SkillDetail } from "../api/bindings";
import { useRead } from "../api/queries";
import { Button } from "../kit/Button";
import { Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { t } from "../text/i18n";

export function PromptTab({ detail, version }: { detail: SkillDetail; version: string | null }) {
  const file = useRead("read_file", { skill: detail.id, version, path: "SKILL.md" });
  const checked = useRead("check_text", file.data ? { name: detail.name, text: file.data.text ?? detail.body } : null);
  return (
    <Loaded read={file.error ? { ...file, data: undefined } : checked}>
      {({ prompt }) => (
        <Section
          title={t("What the agent is given")}
          text={t("This text joins its prompt while the skill is active.")}
          actions={
            <Button icon={Copy} onClick={() => copy(prompt)}>
              {t("Copy")}
            </Button>
          }
        >
          <pre className="card padded plain-text selectable soft">{prompt}</pre>
        </Section>
      )}
    </Loaded>
  );
}
