import { z } from "zod";
import { theAthlete } from "../../accounts/access.ts";
import { AppWorkout } from "../../formats/app/workout.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Delivery } from "../../sync/apps/commit.ts";
import { deleteWorkouts, putWorkouts } from "../../sync/apps/workouts.ts";
import { BadRow, RowResult, refusedRow, rowsOf } from "../batch.ts";
import { httpRefusal } from "../refusals.ts";
import { route } from "../route.ts";

const MOST_ROWS = 1000;
/** About a day of samples, with every channel, at one a second. */
const MOST_BYTES = 8 * 2 ** 20;

const ExternalId = z.string().regex(/^\P{Cc}{1,200}$/u, "Must be your id for the workout, in up to 200 characters");
const history = z
  .boolean()
  .optional()
  .describe("It is not news: no push is sent, and events have the origin `history`.");
const WorkoutResult = RowResult.extend({ activityId: z.string().nullable() });

function deliveryOf({ id, source }: { id: string; source: string }, isHistory = false): Delivery {
  return { athleteId: id, source, origin: isHistory ? "history" : "live" };
}

export const appWorkoutRoutes = [
  route({
    method: "PUT",
    path: "/v1/athletes/{id}/sources/{source}/workouts/{externalId}",
    summary: "Store or replace a workout of your app's own, under your id for it",
    access: { who: "self", of: theAthlete },
    costly: "upload",
    mostBytes: MOST_BYTES,
    body: AppWorkout.extend({ history }).meta({ id: "AppWorkout" }),
    reply: WorkoutResult.omit({ problem: true }),
    async handle({ deps, params, body: { history, ...workout } }) {
      if (!ExternalId.safeParse(params.externalId).success) throw httpRefusal("badExternalId");
      const sent = new Map([[params.externalId, workout]]);
      const [stored] = (await putWorkouts(deps, deliveryOf(params, history), sent)).values();
      if (!stored || stored instanceof Refusal) throw stored;
      return stored;
    },
  }),
  route({
    method: "DELETE",
    path: "/v1/athletes/{id}/sources/{source}/workouts/{externalId}",
    summary: "Delete a workout of your app's own, and its original",
    access: { who: "self", of: theAthlete },
    handle: ({ deps, params }) => deleteWorkouts(deps, deliveryOf(params), [params.externalId]),
  }),
  route({
    method: "POST",
    path: "/v1/athletes/{id}/sources/{source}/workouts",
    repeat: "restart",
    summary: "Store and delete many workouts of your app's own, with a result for each",
    access: { who: "self", of: theAthlete },
    costly: "upload",
    mostBytes: MOST_BYTES,
    body: z.strictObject({
      history,
      workouts: rowsOf(AppWorkout.extend({ externalId: ExternalId }), MOST_ROWS).optional(),
      deleted: z.array(ExternalId).max(MOST_ROWS).optional(),
    }),
    reply: z
      .object({ workouts: z.array(WorkoutResult), deleted: z.array(RowResult.pick({ result: true })) })
      .describe("In the order of the request."),
    async handle({ deps, params, body: { history, workouts = [], deleted = [] } }) {
      const delivery = deliveryOf(params, history);
      const sent = new Map<string, AppWorkout>();
      const named = new Set(deleted);
      const rows = workouts.map((row) => {
        if (row instanceof BadRow) return row;
        const { externalId, ...workout } = row;
        if (named.has(externalId)) return httpRefusal("listedTwice");
        named.add(externalId);
        sent.set(externalId, workout);
        return externalId;
      });
      // Deletions come last, so that a workout which returns under a new id keeps its activity.
      const stored = await putWorkouts(deps, delivery, sent);
      const gone = await deleteWorkouts(deps, delivery, deleted);
      return {
        workouts: rows
          .flatMap((row) => (typeof row === "string" ? (stored.get(row) ?? []) : row))
          .map((row) => ("result" in row ? { ...row, problem: null } : { ...refusedRow(row), activityId: null })),
        deleted: deleted.map((id) => ({ result: gone.has(id) ? ("deleted" as const) : ("unchanged" as const) })),
      };
    },
  }),
];
