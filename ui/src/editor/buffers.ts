import { useEffect, useMemo } from "react";
import { call } from "../api/call";
import { followChange } from "../api/queries";
import { openEditor } from "../app/navigation";
import { toast } from "../kit/toasts";
import { t } from "../text/i18n";
import { FileBuffer } from "./FileBuffer";

type Open = { name: string; path: string; buffer: FileBuffer; users: number };

/** A buffer outlives its editor for as long as it holds unsaved typing. */
const open = new Map<string, Open>();
export const keyOf = (name: string, path: string) => `${name}/${path}`;

function openFile(name: string, path: string): Open {
  const file = open.get(keyOf(name, path)) ?? {
    name,
    path,
    users: 0,
    buffer: new FileBuffer({
      read: () => call("read_file", { skill: name, path, version: "draft" }),
      async write(text, expected) {
        const { hash } = await call("save_file", { name, path, text, expected });
        followChange({ kind: "draft", name });
        return hash;
      },
      merge: (base, typed, outside) => call("merge_typing", { path, base, typed, outside }),
      keepAside: (base, typed) => call("keep_typing", { name, path, base, typed }),
    }),
  };
  open.set(keyOf(name, path), file);
  return file;
}

export function warnOfUnsaved({ name, path }: Open) {
  toast({
    tone: "warn",
    text: t("Your changes to {path} in {name} are not saved yet.", { path, name }),
    action: { label: t("Open"), run: () => openEditor(name, path) },
  });
}

async function release(file: Open) {
  file.users--;
  await file.buffer.save();
  if (file.users > 0) return;
  if (file.buffer.state.unsaved) warnOfUnsaved(file);
  else open.delete(keyOf(file.name, file.path));
}

export function useBuffer(name: string, path: string) {
  const file = useMemo(() => openFile(name, path), [name, path]);
  useEffect(() => {
    file.users++;
    open.set(keyOf(file.name, file.path), file);
    void file.buffer.reload();
    return () => void release(file);
  }, [file]);
  return file.buffer;
}

export const unsavedFiles = () => [...open.values()].filter(({ buffer }) => buffer.state.unsaved);

export const saveAll = () => Promise.all([...open.values()].map(({ buffer }) => buffer.save()));

export function reloadBuffers() {
  for (const { buffer } of open.values()) void buffer.reload();
}

let warned = false;

/** Says whether the window may close. If typing cannot be saved, it stays open once, to say so. */
export async function saveBeforeClosing() {
  await saveAll();
  await Promise.allSettled(unsavedFiles().map(({ buffer }) => buffer.keepBoth()));
  const [failed] = unsavedFiles();
  if (!failed || warned) return true;
  warnOfUnsaved(failed);
  warned = true;
  return false;
}
