import type { NewFolder } from "../api/bindings";
import { useRead } from "../api/queries";
import { DiffView } from "../diff/DiffView";
import { Notice, Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { t } from "../text/i18n";
import { newCommands } from "./commands";
import { FolderPage } from "./FolderPage";

export function NewPage({ found }: { found: NewFolder }) {
  const read = useRead("folder_diff", { folder: found.folder }, { fresh: true });
  return (
    <FolderPage of={found} commands={newCommands(found)}>
      <Notice>{t("Skillyard does not manage this folder. Whichever you choose, its files stay as they are.")}</Notice>
      <Loaded read={read}>
        {(diff) => (
          <Section title={diff.from ? t("Compared with the Library's {name}", { name: found.name }) : t("Files")}>
            <DiffView diff={diff} />
          </Section>
        )}
      </Loaded>
    </FolderPage>
  );
}
