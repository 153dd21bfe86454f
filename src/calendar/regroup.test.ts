import fc from "fast-check";
import { expect, it } from "vitest";
import { getAthlete, lockAthlete } from "../athletes/athletes.ts";
import { DAY, MINUTE } from "../platform/clock.ts";
import { testApp } from "../testing/app.ts";
import { TEST_START } from "../testing/clock.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { composeActivity } from "./compose.ts";
import { editActivity, joinActivities, pickRecording, setDeleted, splitActivity } from "./edits.ts";
import { groupRecordings } from "./matching.ts";
import { recordParts, removeRecording } from "./record.ts";
import { recordingOrBlank, recordingsWhere } from "./stored-recordings.ts";
import { summaryParts } from "./testing/summaries.ts";

const item = fc.integer({ min: 0, max: 5 });
const arrival = fc.record({
  does: fc.constant("arrive"),
  item,
  at: fc.integer({ min: 0, max: 12 }),
  minutes: fc.constantFrom(10, 30, 60, 120),
  sport: fc.constantFrom("run", "run", "ride", "other"),
});
const change = fc.record({
  does: fc.constantFrom("remove", "delete", "restore", "name", "pick", "split", "join"),
  item,
  other: item,
});

describeOnEngines("regrouping", (engine) => {
  it("leaves, after any arrivals, removals and edits, what grouping everything afresh would give", async () => {
    const app = await testApp(engine, { providers: [], roles: { worker: false } });
    const { deps } = app;

    const property = fc.asyncProperty(
      fc.array(fc.oneof(arrival, arrival, change), { minLength: 8, maxLength: 16 }),
      async (steps) => {
        const athlete = await getAthlete(deps.db, await app.athlete());
        const stored = () => recordingsWhere(deps.db, (eb) => eb("recordings.athleteId", "=", athlete.id));
        for (const step of steps) await take(deps, athlete, await stored(), step);

        const afresh = groupRecordings(await stored()).map((group) =>
          composeActivity(group[0].activityId, group, { athlete, thresholds: [] }),
        );
        const rows = await deps.db
          .selectFrom("activities")
          .select("view")
          .where("athleteId", "=", athlete.id)
          .execute();
        const byId = (a, b) => a.id.localeCompare(b.id);
        expect(rows.map(({ view }) => JSON.parse(view)).sort(byId)).toEqual(afresh.sort(byId));
      },
    );
    await fc.assert(property, { seed: 11, numRuns: 12 });
  });
});

async function take(deps, athlete, recordings, step) {
  const key = { source: step.item === 0 ? "manual" : "polar", itemId: String(step.item), cause: "live" } as const;
  const locked = (work) => deps.db.transact(async (tx) => work(tx, await lockAthlete(tx, athlete.id)));
  if (step.does === "arrive") {
    const startTime = TEST_START - DAY + step.at * 10 * MINUTE;
    const parts = summaryParts({ startTime, activeS: step.minutes * 60, sport: step.sport });
    return locked(async (tx, held) => {
      const before = await recordingOrBlank(tx, { ...key, athleteId: held.id });
      return recordParts(deps, tx, held, { before, cause: key.cause, parts });
    });
  }
  if (step.does === "remove") return locked((tx, held) => removeRecording(deps, tx, held, key));

  const [ours, theirs] = [step.item, step.other].map((n) => recordings.find(({ itemId }) => itemId === String(n)));
  if (!ours) return;
  const edits = {
    delete: () => setDeleted(deps, ours.activityId, true),
    restore: () => setDeleted(deps, ours.activityId, false),
    name: () => editActivity(deps, ours.activityId, { name: `Name ${step.other}` }),
    pick: () => pickRecording(deps, ours.activityId, ours.id),
    split: () => splitActivity(deps, ours.activityId, [ours.id]),
    join: () => joinActivities(deps, ours.activityId, theirs?.activityId ?? ""),
  };
  await edits[step.does]().catch((error) => expect(error.reason).toBe("invalid"));
}
