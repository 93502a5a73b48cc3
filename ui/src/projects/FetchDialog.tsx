import { Dialog } from "../kit/Dialog";
import { ask } from "../kit/dialogs";
import { plural, t } from "../text/i18n";
import "./projects.css";

/** In full: an address that is cut short can pass for another. */
export function Addresses({ addresses }: { addresses: string[] }) {
  return (
    <ul className="addresses mono selectable">
      {addresses.map((address) => (
        <li key={address}>{address}</li>
      ))}
    </ul>
  );
}

export const askToFetch = (id: string, addresses: string[]) =>
  ask<true>((answer) => (
    <Dialog
      title={plural(addresses.length, "Fetch from a new source?", "Fetch from {count} new sources?")}
      text={t("The lock of {id} asks for skills from here. Fetch only from those you trust.", { id })}
      submit={{ label: t("Fetch and sync"), run: () => answer(true) }}
    >
      <Addresses addresses={addresses} />
    </Dialog>
  ));
