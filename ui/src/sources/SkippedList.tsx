import type { Skipped } from "../api/bindings";
import { Disclosure } from "../kit/display";
import { Path } from "../kit/Path";
import { formatNumber, t, textOf } from "../text/i18n";

export function SkippedList({ skipped, open }: { skipped: Skipped[]; open?: boolean }) {
  if (skipped.length === 0) return null;
  return (
    <Disclosure open={open} summary={t("{count} skipped", { count: formatNumber(skipped.length) })}>
      <ul className="card">
        {skipped.map(({ path, reason, wording }) => (
          <li key={path + reason} className="card-row">
            <div className="grow">
              <Path path={path} />
              <p className="selectable">{textOf(wording)}</p>
            </div>
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
