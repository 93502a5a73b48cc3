import { type ReactNode, useState } from "react";
import { formatNumber, t } from "../text/i18n";
import { Button } from "./Button";

const FIRST = 12;
const PAGE = 200;

/** A list that is short as a rule, and now and then has thousands. */
export function Paged<T>({ items, children }: { items: T[]; children: (item: T) => ReactNode }) {
  const [shown, setShown] = useState(FIRST);
  return (
    <ul>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <li>
          <Button compact look="ghost" onClick={() => setShown(shown + PAGE)}>
            {t("and {count} more", { count: formatNumber(items.length - shown) })}
          </Button>
        </li>
      )}
    </ul>
  );
}
