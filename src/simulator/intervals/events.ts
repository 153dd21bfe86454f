import { z } from "zod";
import { checked, dropPlanned, type Planned } from "../core/planned.ts";
import { type Call, json, type SimReply } from "../core/wire.ts";
import { readSteps } from "../fit/read.ts";
import type { Sport } from "../fit/terms.ts";

const SPORTS: Record<string, Sport> = {
  Run: "run",
  Ride: "ride",
  Swim: "swim",
  Walk: "walk",
  WeightTraining: "strength",
};

const eventSchema = z.object({
  category: z.literal("WORKOUT"),
  type: z.string(),
  start_date_local: z.iso.datetime({ local: true }),
  name: z.string(),
  external_id: z.string().optional(),
  filename: z.string().endsWith(".fit"),
  file_contents_base64: z.base64(),
});

function plannedOf(event: z.infer<typeof eventSchema>): Omit<Planned, "id"> {
  const steps = readSteps(Buffer.from(event.file_contents_base64, "base64"));
  const date = event.start_date_local.slice(0, 10);
  return { reference: event.external_id, date, name: event.name, sport: SPORTS[event.type] ?? "other", steps };
}

function eventOf({ id, reference, date, name, steps }: Planned): object {
  return {
    id: Number(id),
    external_id: reference ?? null,
    start_date_local: `${date}T00:00:00`,
    name,
    workout_doc: { steps },
  };
}

/** The calendar, by method and path below an athlete. An upsert matches an app's events, and doubles a key's. */
export function eventAnswers(): Record<string, (calendar: Planned[], call: Call, byKey: boolean) => SimReply> {
  let serial = 70_000_000;
  const invalid = (error: string): SimReply => json(422, { status: 422, error });
  const gone = json(404, { status: 404, error: "Event not found" });

  return {
    "GET /events"(calendar, { query }) {
      const [from, to] = [query.get("oldest") ?? "", query.get("newest") ?? ""];
      return json(200, calendar.filter(({ date }) => date >= from && date <= to).map(eventOf));
    },
    "POST /events/bulk"(calendar, { body, query }, byKey) {
      const events = checked(z.array(eventSchema), body);
      if (typeof events === "string") return invalid(events);
      const saved = events.map(plannedOf).map((sent) => {
        const known = query.has("upsert") && !byKey && calendar.find(({ reference }) => reference === sent.reference);
        if (known) return Object.assign(known, sent);
        const created = { ...sent, id: String(++serial) };
        calendar.push(created);
        return created;
      });
      return json(200, saved.map(eventOf));
    },
    "PUT /events/:inner"(calendar, { body, innerId }) {
      const event = checked(eventSchema, body);
      if (typeof event === "string") return invalid(event);
      const known = calendar.find(({ id }) => id === innerId);
      return known ? json(200, eventOf(Object.assign(known, plannedOf(event)))) : gone;
    },
    "DELETE /events/:inner"(calendar, { innerId }) {
      const known = calendar.find(({ id }) => id === innerId);
      dropPlanned(calendar, known);
      return known ? json(200, {}) : gone;
    },
  };
}
