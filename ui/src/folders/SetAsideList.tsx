import { Trash2 } from "lucide-react";
import { act } from "../actions/act";
import type { SetAside } from "../api/bindings";
import { IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Section, TwoLines } from "../kit/display";
import { useShortPath } from "../kit/Path";
import { formatSize, versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { ShowInFolder } from "./ShowInFolder";

type Deleting = { onDeleted?: () => void };

function DeleteDialog({ folder: { name, path, original, bytes }, onDeleted }: Deleting & { folder: SetAside }) {
  const place = useShortPath()(original);
  const run = async () => (await act("collect", { delete: [path] }, { final: true })) && onDeleted?.();
  return (
    <Dialog title={t("Delete the set-aside folder of {name}?", { name })} submit={{ label: t("Delete for good"), run }}>
      <p className="selectable">
        {t("It was {place}, and holds {size}. Its local files are in no version, so this cannot be undone.", {
          place,
          size: formatSize(bytes),
        })}
      </p>
    </Dialog>
  );
}

export function SetAsideList({ folders, onDeleted }: Deleting & { folders: SetAside[] }) {
  const short = useShortPath();
  if (folders.length === 0) return null;
  return (
    <Section
      title={t("Set aside")}
      text={t(
        "These folders had changes or local files when you disabled or removed their skill. They come back with the skill.",
      )}
    >
      <ul className="card">
        {folders.map((folder) => (
          <li key={folder.path} className="card-row">
            <TwoLines
              title={folder.name}
              marks={<span className="count">{versionLabel(folder.version)}</span>}
              text={short(folder.original)}
            />
            <span className="count">{formatSize(folder.bytes)}</span>
            <span className="columns">
              <ShowInFolder path={folder.path} name={short(folder.original)} />
              <IconButton
                compact
                icon={Trash2}
                label={t("Delete {name}…", { name: short(folder.original) })}
                onClick={() => openDialog(<DeleteDialog folder={folder} onDeleted={onDeleted} />)}
              />
            </span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
