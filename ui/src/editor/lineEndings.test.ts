import { expect, test } from "vitest";
import { toEditorText, toStoredText } from "./lineEndings";

test.each(["", "one", "a\nb\n", "a\r\nb\r\n", "a\rb", "a\r\nb\nc\rd", "\uFEFFa\r\n\r\n\nb"])(
  "%j is saved as it was read",
  (stored) => {
    expect(toStoredText(toEditorText(stored), stored)).toBe(stored);
  },
);

test("new lines take the file's ending", () => {
  expect(toStoredText("a\nnew\nb\n", "a\r\nb\r\n")).toBe("a\r\nnew\r\nb\r\n");
  expect(toStoredText("a\nb", "a")).toBe("a\nb");
});

test("in a mixed file, moved and edited lines keep their own endings", () => {
  expect(toStoredText("new\na\nB\nc\n", "a\r\nb\nc\r\n")).toBe("new\r\na\r\nB\nc\r\n");
  expect(toStoredText("b\nc\n", "a\r\nb\nc\r\n")).toBe("b\nc\r\n");
});
