import { createStore } from "zustand/vanilla";
import type { FileContent, Problem } from "../api/bindings";
import { toEditorText, toStoredText } from "./lineEndings";

/** Both reject with a `Problem`. */
export type Disk = {
  read: () => Promise<FileContent>;
  /** Gives the new hash. */
  write: (text: string, expected: string | null) => Promise<string>;
};

export type BufferState = {
  /** The file as it was last read or written. */
  stored?: FileContent;
  text: string;
  unsaved: boolean;
  /** The file changed outside while there was unsaved typing. Nothing is saved until the user chooses a side. */
  clash: boolean;
  problem: Problem | null;
};

const AUTOSAVE_DELAY = 400;
const textOf = (content: FileContent | undefined) => toEditorText(content?.text ?? "");

/** One open file. Its reads and writes take turns, so that a slow read can never bring back older text. */
export class FileBuffer {
  readonly store = createStore<BufferState>(() => ({ text: "", unsaved: false, clash: false, problem: null }));
  private turn: Promise<unknown> = Promise.resolve();
  private autosave: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly disk: Disk) {}

  get state() {
    return this.store.getState();
  }

  edit = (text: string) => {
    this.store.setState({ text, unsaved: true });
    clearTimeout(this.autosave);
    this.autosave = setTimeout(this.save, AUTOSAVE_DELAY);
  };

  /** Edits through a slow function, starting again if the user types meanwhile. */
  transform = (change: (text: string) => Promise<string>) =>
    this.inTurn(async () => {
      for (;;) {
        const before = this.state.text;
        const after = await change(before);
        if (this.state.text === before) return this.edit(after);
      }
    });

  reload = () => this.inTurn(() => this.read());

  save = () => this.inTurn(() => this.write(false));

  keepMine = () => this.inTurn(() => this.write(true));

  takeTheirs = () =>
    this.inTurn(() => {
      this.store.setState({
        stored: this.state.stored && { ...this.state.stored, hash: "" },
        unsaved: false,
        clash: false,
      });
      return this.read();
    });

  private inTurn(work: () => Promise<void>) {
    const done = this.turn.then(work);
    this.turn = done.catch(() => {});
    return done;
  }

  private async read() {
    try {
      const found = await this.disk.read();
      const { stored, unsaved, text } = this.state;
      if (found.hash === stored?.hash) {
        if (!unsaved) this.store.setState({ problem: null });
      } else if (unsaved && textOf(found) !== text) this.store.setState({ clash: true });
      else this.store.setState({ stored: found, text: textOf(found), unsaved: false, clash: false, problem: null });
    } catch (problem) {
      this.store.setState(this.state.unsaved ? { clash: true } : { problem: problem as Problem });
    }
  }

  private async write(overwrite: boolean) {
    const { stored, text, unsaved, clash } = this.state;
    if (!stored || !unsaved || (clash && !overwrite)) return;
    const written = toStoredText(text, stored.text ?? "");
    try {
      const hash = await this.disk.write(written, clash ? null : stored.hash);
      this.store.setState({
        stored: { ...stored, text: written, hash },
        unsaved: this.state.text !== text,
        clash: false,
        problem: null,
      });
    } catch (error) {
      const problem = error as Problem;
      this.store.setState(problem.code === "changed_outside" ? { clash: true } : { problem });
    }
  }
}
