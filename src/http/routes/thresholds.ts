import { z } from "zod";
import { theAthlete } from "../../accounts/access.ts";
import { LocalDate } from "../../athletes/local-time.ts";
import { EnteredThresholds, setThresholds, thresholdsOf, Zones } from "../../athletes/thresholds.ts";
import {
  raceSuggestion,
  suggestionsFor,
  swimTestSuggestion,
  thresholdsInForce,
} from "../../calendar/figures/thresholds.ts";
import { SPORT_HEART_RATES } from "../../training/thresholds.ts";
import { listOf, route } from "../route.ts";

const Field = EnteredThresholds.keyof().exclude(["zones", ...SPORT_HEART_RATES]);
const amount = z.number().nullable();
const positive = z.coerce.number<number>().positive();

const ThresholdEntry = z
  .object({
    date: z.iso.date(),
    ftpW: amount,
    restHr: amount,
    maxHr: amount,
    thresholdHr: amount,
    runPaceSPerKm: amount,
    swimPaceSPer100m: amount,
    runThresholdHr: amount,
    rideThresholdHr: amount,
    swimThresholdHr: amount,
    zones: Zones.nullable(),
  })
  .meta({ id: "ThresholdEntry", description: "Where a value is null, that of an earlier entry carries on." });

const Threshold = z.object({ value: z.number(), source: z.enum(["entered", "device", "age", "derived", "default"]) });

const ThresholdsInForce = z
  .object({
    date: z.iso.date(),
    ftpW: Threshold.nullable(),
    restHr: Threshold,
    maxHr: Threshold,
    thresholdHr: Threshold,
    runPaceSPerKm: Threshold.nullable(),
    swimPaceSPer100m: Threshold.nullable(),
    runThresholdHr: Threshold.nullable(),
    rideThresholdHr: Threshold.nullable(),
    swimThresholdHr: Threshold.nullable(),
    zones: Zones.describe("Only the sets that were changed."),
  })
  .meta({ id: "ThresholdsInForce" });

const Suggestion = z
  .object({
    field: Field,
    value: z.number(),
    basis: z.enum(["bestEffort", "race", "swimTest", "deviceFtp"]),
    evidence: z.record(z.string(), z.number()),
    seenIn: z.object({ activityId: z.string(), date: z.iso.date() }).nullable(),
  })
  .meta({ id: "ThresholdSuggestion", description: "It changes nothing until a person sets it." });

export const thresholdRoutes = [
  route({
    method: "GET",
    path: "/v1/athletes/{id}/thresholds",
    summary: "List the thresholds entered, oldest first",
    access: { who: "team", of: theAthlete },
    reply: listOf(ThresholdEntry),
    handle: async ({ deps, params }) => ({ items: await thresholdsOf(deps.db, params.id), nextCursor: null }),
  }),
  route({
    method: "PUT",
    path: "/v1/athletes/{id}/thresholds/{date}",
    summary: "Set the thresholds that apply from a date, replacing that date's entry",
    access: { who: "team", of: theAthlete },
    body: EnteredThresholds,
    handle: ({ deps, params, body }) => setThresholds(deps, params.id, params.date, body),
  }),
  route({
    method: "DELETE",
    path: "/v1/athletes/{id}/thresholds/{date}",
    summary: "Delete the thresholds entered for a date",
    access: { who: "team", of: theAthlete },
    handle: ({ deps, params }) => setThresholds(deps, params.id, params.date, null),
  }),
  route({
    method: "GET",
    path: "/v1/athletes/{id}/thresholds-in-force",
    summary: "Read the thresholds in force, each with its source",
    access: { who: "team", of: theAthlete },
    query: z.object({ date: LocalDate.optional().describe("Today by default.") }),
    reply: ThresholdsInForce,
    handle: ({ deps, params, query }) => thresholdsInForce(deps, params.id, query.date),
  }),
  route({
    method: "GET",
    path: "/v1/athletes/{id}/threshold-suggestions",
    summary: "Suggest thresholds from the last 90 days' best efforts and ride files",
    access: { who: "team", of: theAthlete },
    reply: listOf(Suggestion),
    handle: async ({ deps, params }) => ({ items: await suggestionsFor(deps, params.id), nextCursor: null }),
  }),
  route({
    method: "GET",
    path: "/v1/threshold-suggestions/race",
    summary: "Suggest a threshold pace from a running race",
    access: "signedIn",
    query: z.object({ distanceM: positive, timeS: positive }),
    reply: Suggestion,
    handle: async ({ query }) => raceSuggestion(query),
  }),
  route({
    method: "GET",
    path: "/v1/threshold-suggestions/swim-test",
    summary: "Suggest a swim pace from an all-out 400 m and 200 m",
    access: "signedIn",
    query: z.object({ time400S: positive, time200S: positive }),
    reply: Suggestion,
    handle: async ({ query }) => swimTestSuggestion(query),
  }),
];
