import { z } from "zod";
import { DayView } from "../calendar/figures/view.ts";
import { EVENT_TYPES, type EventType } from "../events/kinds.ts";
import { PushText } from "../notify/push/text.ts";
import { ImportView } from "../sync/imports/imports.ts";
import { Activity, Athlete, CheckIn, Comment, Connection, Mark, Night, Plan, Race } from "./objects.ts";

// The one description of events, for the OpenAPI document, the reference page and the client's types.

const id = z.string();
const version = z.int().describe("The object's, after this change. Drop the event if you hold a higher one.");
const origin = z
  .enum(["live", "history", "import", "edit", "recompute", "sending"])
  .describe("`edit` is a change by a person or an app, and `sending` one in how a plan stands on a watch.");

const activity = { origin, version, activityId: id, activity: Activity };
const athlete = { origin, version, athlete: Athlete };
const plan = { origin, version, planId: id, plan: Plan.omit({ status: true }).meta({ id: "PlanWithoutStatus" }) };
const race = { origin, version, raceId: id, race: Race };
const mark = { origin, version, markId: id, mark: Mark };
const comment = { version, commentId: id, activityId: id.nullable(), planId: id.nullable() };
const checkIn = { origin, version, checkInId: id, date: z.iso.date() };
const weightOnly = z.boolean().describe("Nothing but weight has changed.");
const source = { connectionId: id, provider: z.string() };
const connection = { version, ...source, connection: Connection };

/** What each type means, and the fields that it has of its own. */
const EVENTS = {
  "activity.created": ["An activity is new, or was restored", activity],
  "activity.updated": [
    "An activity has changed",
    { ...activity, firstFile: z.literal(true).optional().describe("Until now it was known only from a summary.") },
  ],
  "activity.deleted": [
    "An activity was deleted, or merged into another",
    { origin, version, activityId: id, mergedInto: id.nullable() },
  ],
  "athlete.created": ["An athlete is new", athlete],
  "athlete.updated": ["An athlete's profile has changed", athlete],
  "athlete.merged": [
    "All that another profile held now belongs to this one",
    { origin, mergedId: id.describe("The profile that has gone.") },
  ],
  "athlete.deleted": [
    "An athlete was erased with all that they had, or merged into another",
    { origin, version, mergedInto: id.nullable() },
  ],
  "comment.created": ["Someone has commented", { ...comment, comment: Comment }],
  "comment.updated": ["A comment has passed from a deleted plan to its workout", comment],
  "comment.deleted": ["A comment was deleted", comment],
  "training.updated": [
    "The daily figures have changed",
    { origin, from: z.iso.date().describe("The first date that changed.") },
  ],
  "plan.created": ["A plan is new, or was restored", plan],
  "plan.updated": ["A plan has changed, or its link to an activity, or how it stands on a watch", plan],
  "plan.deleted": ["A plan was deleted", { origin, version, planId: id }],
  "race.created": ["A race is new, or was restored", race],
  "race.updated": ["A race has changed", race],
  "race.deleted": ["A race was deleted", { origin, version, raceId: id }],
  "mark.created": ["A rest day, a note or days away are new, or were restored", mark],
  "mark.updated": ["A mark has changed", mark],
  "mark.deleted": ["A mark was deleted", { origin, version, markId: id }],
  "connection.created": ["A source was connected", connection],
  "connection.updated": ["A connection has paused or resumed, or its history has moved on", connection],
  "connection.needsAttention": [
    "No workouts will come until the athlete acts",
    {
      ...source,
      providerLabel: z.string(),
      reason: z.enum(["reconnectNeeded", "permissionMissing", "revoked"]),
      message: z.string(),
    },
  ],
  "connection.deleted": [
    "A connection has ended",
    {
      version,
      ...source,
      providerLabel: z.string(),
      reason: z.enum(["disconnected", "replaced", "revoked"]),
      erased: z.boolean().describe("Its workouts go too."),
    },
  ],
  "import.updated": ["An import has begun, moved on or ended", { importId: id, import: ImportView }],
  "night.updated": [
    "A day's sleep, HRV, resting heart rate or weight is new, has changed or has gone",
    { origin, version, nightId: id, date: z.iso.date(), weightOnly },
  ],
  "recovery.updated": [
    "Any of an athlete's nights may have changed: they have chosen another source, or erased them all",
    { origin, erased: z.boolean(), weightOnly },
  ],
  "checkIn.updated": ["An athlete has checked in, or has changed what they said", checkIn],
  "checkIn.deleted": ["A check-in was deleted", checkIn],
} as const satisfies Record<EventType, [summary: string, fields: z.ZodRawShape]>;

const whose = { athleteId: id, externalId: z.string().nullable().describe("Your own id for the athlete.") };

/** What is worked out for a webhook alone. */
const ON_SENDING = {
  "checkIn.updated": { checkIn: CheckIn.nullable().describe("As of this attempt, or null if it has gone.") },
  "night.updated": { night: Night.nullable().describe("As of this attempt, or null if nothing is left of it.") },
  "training.updated": { today: DayView.nullable().describe("As of the first attempt, or null if that failed.") },
};

type FieldsOf<Type extends EventType> = (typeof EVENTS)[Type][1];
type OnSending<Type> = Type extends keyof typeof ON_SENDING ? (typeof ON_SENDING)[Type] : Record<never, never>;

/** `activity.created` is `ActivityCreated`. */
function nameOf(type: string): string {
  return type.replace(/(?:^|\.)(\w)/g, (_, letter: string) => letter.toUpperCase());
}

function bodyOf<Type extends string, Data extends z.ZodObject>(type: Type, description: string, data: Data) {
  return z
    .object({ type: z.literal(type), timestamp: z.iso.datetime(), data })
    .meta({ id: `${nameOf(type)}Webhook`, description });
}

function webhookOf<Type extends EventType>(type: Type) {
  const fields: FieldsOf<Type> = EVENTS[type][1];
  const data = z.object({
    sequence: z.int().describe("Its place among all events."),
    ...whose,
    origin,
    push: PushText.nullable().describe("Set if a notification is due, for your own app to relay."),
    ...fields,
    ...(ON_SENDING[type as keyof typeof ON_SENDING] as OnSending<Type>),
  });
  return bodyOf(type, EVENTS[type][0], data);
}

function streamedOf<Type extends EventType>(type: Type) {
  const fields: FieldsOf<Type> = EVENTS[type][1];
  return z
    .object({ id, type: z.literal(type), time: z.iso.datetime(), ...whose, ...fields })
    .meta({ id: `${nameOf(type)}Event`, description: EVENTS[type][0] });
}

// A `map` cannot say that each type is paired with its own fields.
type Webhook = { [Type in EventType]: ReturnType<typeof webhookOf<Type>> }[EventType];
type Streamed = { [Type in EventType]: ReturnType<typeof streamedOf<Type>> }[EventType];

export const WebhookEvent = z
  .discriminatedUnion("type", [
    ...(EVENT_TYPES.map(webhookOf) as [Webhook]),
    bodyOf("webhook.test", "Someone has asked for a test", z.object({ endpointId: id })),
  ])
  .meta({ id: "WebhookEvent", description: "The body of any webhook. Later versions add types." });
export type WebhookEvent = z.output<typeof WebhookEvent>;

export const StreamEvent = z
  .discriminatedUnion("type", [
    ...(EVENT_TYPES.map(streamedOf) as [Streamed]),
    z.object({ id, type: z.literal("stream.reset") }).meta({ id: "StreamResetEvent", description: "Events were lost" }),
    z
      .object({ type: z.literal("stream.refresh") })
      .meta({ id: "StreamRefreshEvent", description: "Whom a person sees has changed" }),
  ])
  .meta({ id: "StreamEvent", description: "The `data` of a server-sent event. Later versions add types." });
export type StreamEvent = z.output<typeof StreamEvent>;
