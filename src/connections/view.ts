import { z } from "zod";
import { CAPABILITY_NAMES } from "./capabilities.ts";

/** Whose move it is, for each state of health. Where it is nobody's, an empty day means that there was no workout. */
export const FAULT_OF = {
  ok: null,
  quiet: null,
  unconfirmed: null,
  reconnectNeeded: "athlete",
  permissionMissing: "athlete",
  revoked: "athlete",
  callsFailing: "provider",
  providerDown: "provider",
  rateLimited: "provider",
  workoutsFailing: "provider",
  misconfigured: "operator",
  webhooksMissing: "operator",
  storageFailing: "operator",
  turnedOff: "operator",
} as const;
export type HealthCode = keyof typeof FAULT_OF;

export const Health = z
  .object({
    code: z.enum(Object.keys(FAULT_OF) as [HealthCode]).describe("`quiet`: it works, and no workout came in a week."),
    canSync: z.boolean().describe("While this is false, workouts may be missing."),
    fault: z.enum(["athlete", "provider", "operator"]).nullable(),
    message: z.string().describe("In English. Translate from `code`, the provider's label and the two times."),
    since: z.iso.datetime().nullable(),
    retryAt: z.iso.datetime().nullable().describe("When Lapwing tries again by itself, if that is known."),
  })
  .meta({ id: "SyncHealth" });
export type Health = z.infer<typeof Health>;

export const ConnectionView = z.object({
  id: z.string(),
  athleteId: z.string(),
  provider: z.string(),
  providerLabel: z.string(),
  state: z.enum(["active", "paused"]).describe("A paused connection keeps its tokens and its work."),
  health: Health,
  byKey: z.boolean().describe("It was made by a key, and is polled."),
  connectedAt: z.iso.datetime(),
  lastSyncAt: z.iso.datetime().nullable().describe("When the provider last gave a workout or passed a check."),
  lastWorkoutAt: z.iso.datetime().nullable().describe("The start of the newest workout from this source."),
  waitingWorkouts: z.int().describe("Announced by the provider and not yet stored, history aside."),
  failedWorkouts: z.int().describe("Those that are dead letters."),
  erasesOnDisconnect: z.boolean().describe("The provider's terms make its workouts go with the connection."),
  withheld: z
    .array(z.object({ origin: z.string(), count: z.int(), message: z.string() }))
    .describe("Workouts that the provider lists and may not pass on, by the service that they came from."),
  capabilities: z
    .array(
      z.object({
        name: z.enum(CAPABILITY_NAMES),
        state: z.enum(["active", "paused"]),
        reason: z.enum(["reconnectNeeded", "permissionMissing"]).nullable().describe("Why it is paused."),
        since: z.iso.datetime().nullable(),
      }),
    )
    .describe("Each pauses by itself. The connection's own `state` and `health` are those of `workouts`."),
  sending: z
    .object({
      on: z.boolean(),
      asksAgain: z.boolean().describe("Once it is on, the athlete must allow it through a new connect link."),
    })
    .nullable()
    .describe("Whether plans are sent. Null where the provider takes none."),
  nights: z
    .object({
      state: z.enum(["off", "catchingUp", "active", "paused"]).describe("`off` until the athlete turns recovery on."),
      needs: z
        .enum(["consent", "permission", "operator"])
        .nullable()
        .describe("What ends a pause: a new connect link, the athlete's leave at the provider, or the operator."),
      message: z.string().nullable().describe("In English: what to do about a pause, or why the past is missing."),
      reachDays: z.int().nullable().describe("How far back the provider can be asked. Null where no limit is known."),
    })
    .nullable()
    .describe("Whether sleep, HRV, resting heart rate and weight come in. Null where the provider has none."),
  history: z.object({
    state: z.enum(["listing", "importing", "done", "failed"]),
    from: z.iso.datetime(),
    stored: z.int(),
    remaining: z.int().nullable().describe("Null until it is known, or where the provider does not say."),
    estimatedEndAt: z.iso
      .datetime()
      .nullable()
      .describe("When the rest should be in, given the provider's limits and its other histories. Null if unknown."),
    needsConsent: z.boolean().describe("The past comes only after a connect link whose `purpose` is `history`."),
    furthestDays: z.int().nullable().describe("How far back it is worth asking for. Null where no limit is known."),
    shortfall: z
      .object({
        code: z.enum(["providerLimit", "providerRefused"]),
        reason: z.enum(["notAllowed", "notOffered"]).nullable().describe("By the athlete, or to this installation."),
        reachDays: z.int().nullable().describe("How many days before a connection the provider goes back."),
        message: z.string(),
      })
      .nullable()
      .describe("The provider gave less than was asked. Offer the archive import."),
  }),
});
export type ConnectionView = z.infer<typeof ConnectionView>;
