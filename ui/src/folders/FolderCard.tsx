import { FileDiff } from "lucide-react";
import { ProblemNotice } from "../actions/ProblemList";
import type { WorkingFolder } from "../api/bindings";
import { openChanges } from "../app/navigation";
import { Button } from "../kit/Button";
import { Badge, Fact } from "../kit/display";
import { Paged } from "../kit/Paged";
import { useShortPath } from "../kit/Path";
import { scopeName } from "../projects/usage";
import { formatList, isTreeId, versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { LocalFileList } from "./LocalFileList";
import { ShowInFolder } from "./ShowInFolder";

export function FolderCard({ folder, latest }: { folder: WorkingFolder; latest: string }) {
  const { path, target, version, agents, links, vendored, changed, local, problem } = folder;
  const short = useShortPath();
  return (
    <li className="card working-folder">
      <header className="row">
        <h3 className="grow selectable medium">{short(path)}</h3>
        {vendored && <Badge>{t("committed with the project")}</Badge>}
        {isTreeId(version) ? (
          version !== latest && <Badge title={version}>{t("not the latest")}</Badge>
        ) : (
          <Badge>{versionLabel(version)}</Badge>
        )}
        <ShowInFolder path={path} name={short(path)} />
      </header>
      <div className="stack tight folder-part">
        {problem && <ProblemNotice problem={problem} />}
        <dl className="facts">
          <Fact label={t("Scope")}>{scopeName(folder)}</Fact>
          <Fact label={t("Agents")}>{formatList(agents)}</Fact>
          <Fact label={t("Leads to")}>{target && short(target)}</Fact>
          <Fact label={t("Links to it")}>
            {links.length > 0 && links.map((link) => <p key={link}>{short(link)}</p>)}
          </Fact>
        </dl>
      </div>
      {changed.length > 0 && (
        <section className="folder-part" aria-label={t("Changed files")}>
          <div className="row">
            <h4 className="grow eyebrow">{t("Changed files")}</h4>
            <Button compact onClick={() => openChanges(path)}>
              {t("Review the changes")}
            </Button>
          </div>
          <Paged items={changed}>
            {(file) => (
              <li key={file} className="row folder-file">
                <FileDiff className="accent" />
                <span className="clip grow selectable">{file}</span>
              </li>
            )}
          </Paged>
        </section>
      )}
      {local.length > 0 && (
        <section className="folder-part" aria-label={t("Local files")}>
          <h4 className="eyebrow">{t("Local files")}</h4>
          <LocalFileList folder={folder} />
        </section>
      )}
    </li>
  );
}
