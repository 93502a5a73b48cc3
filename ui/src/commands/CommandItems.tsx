import { Fragment } from "react";
import { MenuCheck, MenuItem, MenuLine } from "../kit/Menu";
import { type Commands, isCommand } from "./command";

/** The items of a menu. With `staysOpen`, several can be ticked in one visit. */
export function CommandItems({ of, staysOpen }: { of: Commands; staysOpen?: boolean }) {
  const entries = of.filter(Boolean);
  const first = entries.findIndex(isCommand);
  return entries.map((entry, place) => {
    if (!isCommand(entry)) return null;
    const { run, checked, ...item } = entry;
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: two projects can have one name.
      <Fragment key={place}>
        {place > first && entries[place - 1] === "line" && <MenuLine />}
        {checked === undefined ? (
          <MenuItem {...item} onSelect={run} />
        ) : (
          <MenuCheck {...item} checked={checked} staysOpen={staysOpen} onChange={run} />
        )}
      </Fragment>
    );
  });
}
