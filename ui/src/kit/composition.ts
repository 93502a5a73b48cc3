import { type CompositionEvent, useState } from "react";

/** The code of a key that an input method took. WebKit can send the confirming Enter so, after `compositionend`. */
const TAKEN = 229;

/** Keeps an input method's keys from every handler in the window, libraries' too. Gives the way to stop. */
export function guardComposition() {
  const guard = (event: KeyboardEvent) => {
    if (event.isComposing || event.keyCode === TAKEN) event.stopImmediatePropagation();
  };
  window.addEventListener("keydown", guard, true);
  return () => window.removeEventListener("keydown", guard, true);
}

type Field = HTMLInputElement | HTMLTextAreaElement;

/** A field keeps its text to itself while it is composed: any other value put into it would end the composition. */
export function useComposed(value: string, onChange: (text: string) => void) {
  const [unfinished, setUnfinished] = useState<string | null>(null);
  return {
    value: unfinished ?? value,
    onText: unfinished === null ? onChange : setUnfinished,
    onCompositionStart: ({ currentTarget }: CompositionEvent<Field>) => setUnfinished(currentTarget.value),
    onCompositionEnd({ currentTarget }: CompositionEvent<Field>) {
      setUnfinished(null);
      if (currentTarget.value !== value) onChange(currentTarget.value);
    },
  };
}
