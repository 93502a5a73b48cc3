import type { ListedSkill } from "../api/bindings";
import { useRead } from "../api/queries";
import { revealSkill } from "../app/navigation";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { useCloseDialog } from "../kit/dialogs";
import { Fact } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { useShortPath } from "../kit/Path";
import { t } from "../text/i18n";
import { Answers } from "./Answers";
import { ownerNote } from "./marks";
import type { Scene } from "./scene";
import { costLabel } from "./TokenCost";

export function EntryDialog({ skill, scene }: { skill: ListedSkill; scene: Scene }) {
  const { name, managed_as: managed, path, description } = skill;
  const read = useRead("why", skill.agent_builtin ? null : { ...scene, skill: managed ?? name });
  const close = useCloseDialog();
  const short = useShortPath();
  const reveal = managed && (
    <Button
      onClick={() => {
        close();
        revealSkill(managed);
      }}
    >
      {t("Show in the Library")}
    </Button>
  );
  return (
    <Dialog size="medium" title={name} text={managed ? undefined : ownerNote(skill)} actions={reveal}>
      {!skill.agent_builtin && <Loaded read={read}>{({ agents }) => <Answers answers={agents} />}</Loaded>}
      <dl className="facts">
        <Fact label={t("Description")}>{description}</Fact>
        <Fact label={t("Tokens")}>{costLabel(skill.tokens, skill.tokens_on_use)}</Fact>
        <Fact label={t("File")}>{path && short(path)}</Fact>
      </dl>
    </Dialog>
  );
}
