import { useEffect, useState } from "react";
import { complain } from "../actions/act";
import type { CheckedText } from "../api/bindings";
import { call } from "../api/call";
import type { FileBuffer } from "./FileBuffer";

/** `header` is the text before the body, as it was checked. */
export type Checked = CheckedText & { header: string };

/** The form follows the header, whereas the body's problems can wait for a pause in the typing. */
const DELAYS = { header: 40, body: 250 };

const firstLines = (text: string, count: number) =>
  text
    .split("\n", count)
    .map((line) => `${line}\n`)
    .join("");

/** What the core makes of a `SKILL.md` as it is typed. Typing alone renders nothing here. */
export function useChecked(buffer: FileBuffer, name: string, files: string[]) {
  const [checked, setChecked] = useState<Checked>();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let [header, latest] = ["", 0];
    async function check() {
      const { text, stored } = buffer.state;
      if (!stored) return;
      const turn = ++latest;
      const answer = await call("check_text", { name, text, files }).catch(complain);
      if (!answer || turn !== latest) return;
      header = firstLines(text, answer.body_line - 1);
      setChecked({ ...answer, header });
    }
    const stop = buffer.store.subscribe(({ text, stored }, before) => {
      if (text === before.text && (before.stored || !stored)) return;
      clearTimeout(timer);
      timer = setTimeout(check, header && text.startsWith(header) ? DELAYS.body : DELAYS.header);
    });
    void check();
    return () => {
      stop();
      clearTimeout(timer);
      latest++;
    };
  }, [buffer, name, files]);
  return checked;
}

/** While the header is as it was checked, the body needs no word from the core. */
export const bodyOf = (text: string, { header, body, fields }: Checked) =>
  fields && text.startsWith(header) ? text.slice(header.length) : body;
