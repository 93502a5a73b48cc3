import type { Skill } from "../api/bindings";
import { Dialog } from "../kit/Dialog";
import { ask } from "../kit/dialogs";
import { Chips } from "../kit/display";
import { firstFew } from "../text/format";
import { formatNumber, plural, t } from "../text/i18n";

const NAMES_SHOWN = 12;

type Props = { wanted: Skill[]; among: Skill[]; install: () => void };

function InstallDialog({ wanted, among, install }: Props) {
  const installed = among.filter((skill) => skill.installed).length;
  const others = among.length - installed - wanted.length;
  const flagged = wanted.filter(({ findings }) => findings > 0).length;
  const notes = [
    flagged > 0 &&
      plural(
        flagged,
        "{count} has flagged lines, which you see next.",
        "{count} have flagged lines, which you see next.",
      ),
    installed > 0 &&
      plural(
        installed,
        "{count} more is installed already, and stays as it is.",
        "{count} more are installed already, and stay as they are.",
      ),
    others > 0 &&
      plural(
        others,
        "{count} more is left out: it shares a name with another, lies inside another, was withdrawn or is a draft.",
        "{count} more are left out: they share a name with another, lie inside another, were withdrawn or are drafts.",
      ),
  ].filter((note) => note !== false);
  const names = wanted.map(({ name }) => name);
  return (
    <Dialog
      title={plural(wanted.length, "Install {count} skill?", "Install {count} skills?")}
      text={t("Your agents get them everywhere, and each adds its description to every request.")}
      submit={{ label: t("Install {count}", { count: formatNumber(wanted.length) }), run: install }}
    >
      <Chips items={firstFew(names, NAMES_SHOWN)} />
      {notes.length > 0 && (
        <div className="soft">
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </div>
      )}
    </Dialog>
  );
}

export const confirmInstall = (wanted: Skill[], among: Skill[]) =>
  ask<true>((answer) => <InstallDialog wanted={wanted} among={among} install={() => answer(true)} />);
