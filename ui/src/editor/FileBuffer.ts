import { createStore } from "zustand/vanilla";
import type { FileContent, Hunk, MergedTyping, Problem } from "../api/bindings";
import { toEditorText, toStoredText } from "./lineEndings";

/** All reject with a `Problem`. */
export type Disk = {
  read: () => Promise<FileContent>;
  /** Gives the new hash. */
  write: (text: string, expected: string | null) => Promise<string>;
  merge: (base: string, typed: string, outside: string) => Promise<MergedTyping>;
  /** Stores typing that cannot be saved, and leaves the file alone. */
  keepAside: (base: string, typed: string) => Promise<unknown>;
};

export type BufferState = {
  /** The file as it was last read or written. */
  stored?: FileContent;
  text: string;
  unsaved: boolean;
  /** The last change of `text` came from the file. */
  isFromOutside: boolean;
  /** Where an outside edit conflicts with unsaved typing; empty if the file is gone. Saving waits for a choice. */
  clash: Hunk[] | null;
  problem: Problem | null;
};

type Side = "typed" | "outside";

const AUTOSAVE_DELAY = 400;
const textOf = (content: FileContent | undefined) => toEditorText(content?.text ?? "");

/** One open file. Its reads and writes take turns, so that a slow read can never bring back older text. */
export class FileBuffer {
  readonly store = createStore<BufferState>(() => ({
    text: "",
    unsaved: false,
    isFromOutside: false,
    clash: null,
    problem: null,
  }));
  private turn: Promise<unknown> = Promise.resolve();
  private autosave: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly disk: Disk) {}

  get state() {
    return this.store.getState();
  }

  edit = (text: string) => {
    this.store.setState({ text, unsaved: true, isFromOutside: false });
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

  save = () => this.inTurn(() => this.write());

  /** Either choice keeps what the two sides changed in different places. */
  keepMine = () => this.inTurn(() => this.mergeAndWrite("typed"));

  takeTheirs = () => this.inTurn(() => this.mergeAndWrite("outside"));

  /** For a window that closes on a clash. */
  keepBoth = () =>
    this.inTurn(async () => {
      const { stored, text, clash } = this.state;
      if (!stored || !clash) return;
      await this.disk.keepAside(stored.text ?? "", toStoredText(text, stored.text ?? ""));
      this.store.setState({ stored: { ...stored, hash: "" }, unsaved: false, clash: null });
      await this.read();
    });

  private inTurn(work: () => Promise<void>) {
    const done = this.turn.then(work);
    this.turn = done.catch(() => {});
    return done;
  }

  private show(stored: FileContent, text = textOf(stored)) {
    const unsaved = text !== textOf(stored);
    this.store.setState({ stored, text, unsaved, isFromOutside: true, clash: null, problem: null });
  }

  private async read() {
    try {
      const found = await this.disk.read();
      const { stored, unsaved } = this.state;
      if (found.hash === stored?.hash) {
        const wasWaiting = this.state.clash !== null;
        this.store.setState(unsaved ? { clash: null } : { problem: null });
        if (wasWaiting) await this.write();
      } else if (!unsaved) this.show(found);
      else if (await this.merge(found)) await this.write();
    } catch (problem) {
      this.store.setState(this.state.unsaved ? { clash: [] } : { problem: problem as Problem });
    }
  }

  /** Merges the file as it was `found` into the typing. Without a `side` to win, a conflict leaves both as they are. */
  private async merge(found: FileContent, side?: Side): Promise<boolean> {
    if (found.text === null) {
      this.store.setState({ clash: [] });
      return false;
    }
    for (;;) {
      const { stored, text } = this.state;
      const merged = await this.disk.merge(textOf(stored), text, textOf(found));
      if (this.state.text !== text) continue;
      if (!side && merged.conflicts.length > 0) {
        this.store.setState({ clash: merged.conflicts });
        return false;
      }
      this.show(found, merged[side ?? "typed"]);
      return true;
    }
  }

  private async mergeAndWrite(side: Side) {
    const found = await this.disk.read().catch(() => null);
    if (found && (await this.merge(found, side))) return this.write();
    if (side === "typed") return this.write(true);
    const { stored } = this.state;
    this.store.setState({ stored: stored && { ...stored, hash: "" }, unsaved: false, clash: null });
    return this.read();
  }

  private async write(overwrite = false): Promise<void> {
    const { stored, text, unsaved, clash } = this.state;
    if (!stored || !unsaved) return;
    // What was typed since may have settled it.
    if (clash && !overwrite) return this.read();
    const written = toStoredText(text, stored.text ?? "");
    try {
      const hash = await this.disk.write(written, overwrite ? null : stored.hash);
      const unsavedNow = this.state.text !== text;
      this.store.setState({
        stored: { ...stored, text: written, hash },
        unsaved: unsavedNow,
        clash: null,
        problem: null,
      });
    } catch (error) {
      const problem = error as Problem;
      if (problem.code === "changed_outside") await this.read();
      else this.store.setState({ problem });
    }
  }
}
