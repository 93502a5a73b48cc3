import { expect, test } from "vitest";
import { resolveLink, slugOf } from "./links";

test.each([
  ["https://example.org/a", { kind: "outside", url: "https://example.org/a" }],
  ["mailto:a@example.org", { kind: "outside", url: "mailto:a@example.org" }],
  ["#Next-Steps", { kind: "heading", slug: "next-steps" }],
  ["./two%20words.md#top", { kind: "file", path: "references/two words.md" }],
  ["../assets/100%.png", { kind: "file", path: "assets/100%.png" }],
])("%s is followed", (href, target) => {
  expect(resolveLink(href, "references/guide.md")).toEqual(target);
});

test.each(["javascript:void 0", "file:///notes.md", "//example.org/a.png", "/notes.md", "../../outside.md", ""])(
  "%j is not followed",
  (href) => {
    expect(resolveLink(href, "references/guide.md")).toBeNull();
  },
);

test("headings get the slugs that links name them by", () => {
  expect(["Step 1: Read it", "会议 纪要"].map(slugOf)).toEqual(["step-1-read-it", "会议-纪要"]);
});
