import type { Skipped } from "../api/bindings";
import { Disclosure } from "../kit/display";
import { Path } from "../kit/Path";
import { formatNumber, retold, t } from "../text/i18n";

export function SkippedList({ skipped, open }: { skipped: Skipped[]; open?: boolean }) {
  if (skipped.length === 0) return null;
  return (
    <Disclosure open={open} summary={t("{count} skipped", { count: formatNumber(skipped.length) })}>
      <ul className="card">
        {skipped.map(({ path, reason }) => (
          <li key={path + reason} className="card-row">
            <div className="grow">
              <Path path={path} />
              <p className="selectable">{retold(reason)}</p>
            </div>
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
