import { KeyRound } from "lucide-react";
import { Badge, TwoLines } from "../kit/display";
import { CheckRow } from "../kit/inputs";
import { Paged } from "../kit/Paged";
import { useShortPath } from "../kit/Path";
import { formatSize } from "../text/format";
import { plural, t } from "../text/i18n";
import type { Taking } from "./useTaking";

export function TakenFrom({ taking: { folders, takeFolder } }: { taking: Taking }) {
  const short = useShortPath();
  // A folder with only local files has nothing to publish but those, which are ticked one by one.
  const changed = folders.filter((one) => one.changed.length > 0);
  if (changed.length === 0) return null;
  return (
    <section className="field" aria-label={t("Also publish the changes in these folders")}>
      <span>{t("Also publish the changes in these folders")}</span>
      {changed.map((one) => {
        const what = plural(one.changed.length, "{count} file", "{count} files");
        return (
          <CheckRow
            key={one.folder}
            className="row publish-folder"
            label={short(one.folder)}
            checked={one.taken}
            onChange={(on) => takeFolder(one, on)}
          >
            <TwoLines
              title={one.project_id ?? t("Global")}
              marks={<span className="count">{what}</span>}
              text={short(one.folder)}
            />
          </CheckRow>
        );
      })}
    </section>
  );
}

export function LocalFiles({ taking: { local, takeFile } }: { taking: Taking }) {
  const short = useShortPath();
  if (local.length === 0) return null;
  return (
    <section className="field" aria-label={t("Local files")}>
      <span>{t("Local files")}</span>
      <Paged items={local}>
        {(file) => (
          <li key={`${file.folder}/${file.path}`} title={`${short(file.folder)}/${file.path}`}>
            <CheckRow
              className="row publish-scope"
              label={file.path}
              checked={file.included}
              onChange={(on) => takeFile(file, on)}
            >
              <span className="clip">{file.path}</span>
              {file.private && (
                <Badge tone="warn" icon={KeyRound} title={t("It looks like credentials, or ignore rules exclude it.")}>
                  {t("private")}
                </Badge>
              )}
              <span className="grow" />
              <span className="count">{formatSize(file.bytes)}</span>
            </CheckRow>
          </li>
        )}
      </Paged>
      <span className="small faint">{t("Only the ticked ones become part of the version.")}</span>
    </section>
  );
}
