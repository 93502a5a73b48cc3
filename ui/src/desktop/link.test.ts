import { expect, test } from "vitest";
import { sourceOf } from "./link";

test("a link names its source, escaped or not", () => {
  expect(sourceOf("skillyard://add?source=acme/skills")).toBe("acme/skills");
  expect(sourceOf("Skillyard://add/?from=blog&source=https%3A%2F%2Fhost%2Fa.zip")).toBe("https://host/a.zip");
  expect(sourceOf("skillyard://add?source=acme/skills#next")).toBe("acme/skills#next");
});

test("other links name none", () => {
  for (const link of [
    "skillyard://add",
    "skillyard://add?source=",
    "skillyard://remove?source=acme/skills",
    "https://add?source=acme/skills",
    "skillyard://add?source=acme%E2%80%AEslliks",
    "skillyard://add?source=acme%0Aother",
  ])
    expect(sourceOf(link), link).toBeNull();
});
