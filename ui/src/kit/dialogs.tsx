import { createContext, type ReactNode, useContext } from "react";
import { create } from "zustand";
import { dismissToasts, Toasts } from "./toasts";

type Open = { id: number; node: ReactNode; close: () => void };

const useDialogs = create<Open[]>(() => []);
const Close = createContext(() => {});
let nextId = 0;

/** Shows a dialog above any others, and resolves with its answer, or with null if it is closed without one. */
export function ask<T>(render: (answer: (value: T) => void) => ReactNode): Promise<T | null> {
  dismissToasts();
  return new Promise((resolve) => {
    const id = nextId++;
    const answer = (value: T | null) => {
      useDialogs.setState((all) => all.filter((dialog) => dialog.id !== id), true);
      resolve(value);
    };
    useDialogs.setState((all) => [...all, { id, node: render(answer), close: () => answer(null) }], true);
  });
}

export const openDialog = (node: ReactNode) => void ask(() => node);
export const useCloseDialog = () => useContext(Close);
export const isDialogOpen = () => useDialogs.getState().length > 0;

export function closeDialogs() {
  for (const dialog of useDialogs.getState()) dialog.close();
}

/** All that lies above the page. */
export function Overlays() {
  const dialogs = useDialogs();
  return (
    <>
      {dialogs.map(({ id, node, close }) => (
        <Close key={id} value={close}>
          {node}
        </Close>
      ))}
      <Toasts aboveDialog={dialogs.length > 0} />
    </>
  );
}
