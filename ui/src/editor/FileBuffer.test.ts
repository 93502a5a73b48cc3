import { expect, test } from "vitest";
import { FileBuffer } from "./FileBuffer";

/** A file whose hash is its text. Null is a deleted file. */
async function opened(text: string) {
  const file = { text: text as string | null, full: false, aside: "", duringCall: () => {} };
  const buffer = new FileBuffer({
    async read() {
      const found = file.text;
      file.duringCall();
      if (found === null) throw { code: "not_found" };
      return { text: found, hash: found, image: null, size: found.length, executable: false };
    },
    async write(next, expected) {
      file.duringCall();
      if (file.full) throw { code: "io" };
      if (expected !== null && expected !== file.text) throw { code: "changed_outside" };
      file.text = next;
      return next;
    },
    // Line by line, where the core asks git.
    async merge(...texts) {
      file.duringCall();
      const [base = [], typed = [], outside = []] = texts.map((side) => side.split("\n"));
      const favour = (first: string[], second: string[]) =>
        first.map((line, at) => (line === base[at] ? second[at] : line)).join("\n");
      const merged = { typed: favour(typed, outside), outside: favour(outside, typed) };
      return { ...merged, conflicts: merged.typed === merged.outside ? [] : [{ header: "", lines: [] }] };
    },
    async keepAside(_, typed) {
      file.aside = typed;
    },
  });
  await buffer.reload();
  return { file, buffer };
}

test("typing saves itself, with the file's line endings", async () => {
  const { file, buffer } = await opened("a\r\n");
  buffer.edit("a\nb\n");
  await expect.poll(() => file.text, { timeout: 20_000 }).toBe("a\r\nb\r\n");
});

test("an outside change replaces saved text", async () => {
  const { file, buffer } = await opened("old");
  file.text = "outside";
  await buffer.reload();
  expect(buffer.state).toMatchObject({ text: "outside", unsaved: false, clash: null });
});

test.each(["reload", "save"] as const)("an outside change found by %s overwrites neither side", async (step) => {
  const { file, buffer } = await opened("old");
  buffer.edit("typed");
  file.text = "outside";
  await buffer[step]();
  await buffer.save();
  expect(buffer.state).toMatchObject({ text: "typed", unsaved: true, clash: [expect.anything()] });
  expect(file.text).toBe("outside");
});

test("typing during a read survives it", async () => {
  const { file, buffer } = await opened("old");
  file.text = "outside";
  file.duringCall = () => buffer.edit("typed");
  await buffer.reload();
  expect(buffer.state).toMatchObject({ text: "typed", clash: [expect.anything()] });
});

test.each([
  ["keepMine", "outside", "typed"],
  ["keepMine", null, "typed"],
  ["takeTheirs", "outside", "outside"],
] as const)("%s settles a clash with %j", async (choice, outside, result) => {
  const { file, buffer } = await opened("old");
  buffer.edit("typed");
  file.text = outside;
  await buffer.reload();
  await buffer[choice]();
  expect(buffer.state).toMatchObject({ text: result, unsaved: false, clash: null });
  expect(file.text).toBe(result);
});

test("typing during a save is still unsaved, and the save's own echo is no clash", async () => {
  const { file, buffer } = await opened("old");
  buffer.edit("one");
  file.duringCall = () => buffer.edit("one two");
  await buffer.save();
  file.duringCall = () => {};
  await buffer.reload();
  expect(buffer.state).toMatchObject({ text: "one two", unsaved: true, clash: null });
  await buffer.save();
  expect(file.text).toBe("one two");
});

test("a failed save keeps the text for the next try", async () => {
  const { file, buffer } = await opened("old");
  buffer.edit("typed");
  file.full = true;
  await buffer.save();
  expect(buffer.state).toMatchObject({ unsaved: true, problem: { code: "io" } });
  file.full = false;
  await buffer.save();
  expect([file.text, buffer.state.problem]).toEqual(["typed", null]);
});

test("a form edit is made again on text typed meanwhile", async () => {
  const { buffer } = await opened("old");
  await buffer.transform(async (text) => {
    if (text === "old") buffer.edit("typed");
    return `${text}!`;
  });
  expect(buffer.state.text).toBe("typed!");
});

test.each(["reload", "save"] as const)(
  "an outside change elsewhere, found by %s, is merged and saved",
  async (step) => {
    const { file, buffer } = await opened("a\r\nb");
    buffer.edit("typed\nb");
    file.text = "a\r\noutside";
    await buffer[step]();
    expect(buffer.state).toMatchObject({ text: "typed\noutside", unsaved: false, clash: null });
    expect(file.text).toBe("typed\r\noutside");
  },
);

test("either choice keeps what did not conflict", async () => {
  const { file, buffer } = await opened("a\nb\nc");
  buffer.edit("typed\nmine\nc");
  file.text = "a\ntheirs\noutside";
  await buffer.takeTheirs();
  expect(file.text).toBe("typed\ntheirs\noutside");
});

test("closing on a clash keeps both", async () => {
  const { file, buffer } = await opened("old");
  buffer.edit("typed");
  file.text = "outside";
  await buffer.save();
  await buffer.keepBoth();
  expect([file.text, file.aside, buffer.state.unsaved]).toEqual(["outside", "typed", false]);
});
