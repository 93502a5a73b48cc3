import { expect, test } from "vitest";
import type { ListedSkill } from "../api/bindings";
import { piecesOf } from "./pieces";

const entries = (...texts: string[]) => texts.map((text) => ({ text }) as ListedSkill);

test("the pieces are the whole listing, even when entries repeat or begin alike", () => {
  const text = "<skills>\n- a\n- a\n- ab\n</skills>";
  const pieces = piecesOf({ text, skills: entries("- a", "- a", "- ab") });
  expect(pieces.map(({ position }) => position)).toEqual([-1, 0, 1, 2, -1]);
  expect(pieces.map((piece) => piece.text).join("\n")).toBe(text);
});
