import { expect, it } from "vitest";
import { mayHaveChanged } from "./reach.ts";

const TODAY = ["athletes", "attention", "plans", "activities", "me/inbox"];

it.each([
  [["night.updated", "checkIn.updated"], ["attention"]],
  [["comment.created"], ["me/inbox"]],
  [
    ["comment.created", "mark.created"],
    ["attention", "plans", "me/inbox"],
  ],
  [
    ["activity.created", "training.updated"],
    ["attention", "plans", "activities", "me/inbox"],
  ],
  [["athlete.deleted"], TODAY],
])("after %j, reads only %j of Today again", (types, lists) => {
  expect(TODAY.filter((list) => mayHaveChanged(`GET /v1/${list}`, types))).toEqual(lists);
});

it("reads again whatever it knows nothing of", () => {
  expect(mayHaveChanged("GET /v1/races", ["night.updated"])).toBe(true);
});
