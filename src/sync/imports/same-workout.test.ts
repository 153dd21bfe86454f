import { expect, it } from "vitest";
import { withoutVersions } from "../../testing/api.ts";
import { testApp } from "../../testing/app.ts";
import { corpusFile, describeWithCorpus } from "../../testing/needs.ts";
import { upload } from "./testing/uploads.ts";

/** Ids follow from the athlete, so they are left out. */
const withoutIds = (activity) =>
  JSON.parse(JSON.stringify(activity, (key, value) => (/^(id|athleteId|recordingId)$/.test(key) ? undefined : value)));

describeWithCorpus("one workout in two real files", () => {
  it.each([
    ["run-2021-05-07", { sport: "run", utcOffsetS: -4 * 3600 }, 1],
    ["run-2018-11-07", { sport: "run", recordings: expect.arrayContaining([counting("fit")]) }, 1],
    ["run-2013-03-09", { sport: "run", recordings: expect.arrayContaining([counting("tcx")]) }, 1],
    ["trail-run-2020-03-04", { sport: "run" }, 1],
    ["indoor-ride-2021-07-22", { sport: "ride", utcOffsetS: 2 * 3600, distanceM: expect.closeTo(28286, 0) }, 1],
    ["virtual-ride-2016-01-16", { sport: "ride" }, 1],
    ["triathlon-2019-11-17", { sport: "multisport" }, 5],
  ])("%s gives the same one activity in either order, with its load counted once", async (group, expected, legs) => {
    const app = await testApp("sqlite", { providers: [] });
    const rows = JSON.parse(corpusFile("expected.json").toString());
    const names = rows.filter(({ sameWorkout }) => sameWorkout?.group === group).map(({ file }) => file);
    expect(names).toHaveLength(2);

    const [alone, together] = [[], []];
    for (const [first, second] of [names, names.toReversed()]) {
      const athleteId = await app.athlete();
      await upload(app, athleteId, { [first]: corpusFile(first) });
      const [before] = await app.activities(athleteId);
      expect((await upload(app, athleteId, { [second]: corpusFile(second) })).counts.joined).toBe(1);
      const [after, ...others] = await app.activities(athleteId);
      const day = `from=${after.localDate}&to=${after.localDate}`;
      const { items } = await app.ok("GET", `/v1/athletes/${athleteId}/training?${day}`);
      expect([after.id, others]).toEqual([before.id, []]);
      expect(items[0].load).toBeCloseTo(after.load, 0);
      alone.push(before.load);
      together.push(withoutIds(withoutVersions(after)));
    }
    expect(together[1]).toEqual(together[0]);
    expect(together[0]).toMatchObject(expected);
    expect(together[0].legs).toHaveLength(legs);
    expect(together[0].load).toBeLessThan(1.1 * Math.max(...alone));
  });
});

function counting(format) {
  return expect.objectContaining({ format, counts: true });
}
