import { useEffect, useId } from "react";
import { create } from "zustand";
import type { CommandGroup } from "./command";

/** The commands of what is on screen, by the component that offers them. */
export const useOffers = create<Record<string, CommandGroup[]>>(() => ({}));

/** Commands that need a read of their own wait for this. */
export const usePaletteOpen = create(() => false);

/** Offers commands for as long as the component is on screen. */
export function useOffer(...groups: CommandGroup[]) {
  const id = useId();
  useEffect(() => useOffers.setState({ [id]: groups }));
  useEffect(() => () => useOffers.setState(({ [id]: _, ...others }) => others, true), [id]);
}
