import { expect, test } from "vitest";
import { bucketAddress, bucketOf, teamNameFor } from "./address";

test("what is typed into a bucket's fields stays in its field", () => {
  const bucket = { path: "skills/library", endpoint: "https://s3.lab.example/?a=1&region=x#y", region: "eu-west-1" };
  expect(bucketOf(bucketAddress(bucket))).toEqual(bucket);
  expect(bucketAddress({ path: " skills ", endpoint: "", region: " " })).toBe("s3://skills");
  expect(bucketOf("https://host/skills.git")).toBeNull();
});

test("a team is named after what tells its address apart", () => {
  const addresses = [
    "git@github.com:Acme/skills.git",
    "https://host/x/data_team.git/",
    "s3://lab-skills/a?region=b",
    "",
  ];
  expect(addresses.map(teamNameFor)).toEqual(["acme", "data-team", "lab", "team"]);
});
