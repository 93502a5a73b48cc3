import { useState } from "react";
import { complain } from "../actions/act";
import type { Fields } from "../api/bindings";
import { call } from "../api/call";
import type { FileBuffer } from "./FileBuffer";

export const setField = (buffer: FileBuffer, field: keyof Fields, value: string) =>
  void buffer.transform(async (text) => (await call("set_field", { text, field, value })).text).catch(complain);

/** The props of a text field that edits one key of the header. */
export function useField(value: string, commit: (value: string) => void) {
  // The core tidies values, which must not happen under the caret.
  const [typed, setTyped] = useState<string | null>(null);
  return {
    value: typed ?? value,
    onChange(next: string) {
      setTyped(next);
      // An empty value removes the key; waiting keeps a key that is being retyped in its place.
      if (next.trim()) commit(next);
    },
    onBlur() {
      if (typed?.trim() === "") commit("");
      setTyped(null);
    },
  };
}
