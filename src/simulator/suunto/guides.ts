import { buffer } from "node:stream/consumers";
import { fromBufferPromise } from "yauzl";
import { z } from "zod";
import { checked, dropPlanned, type Planned } from "../core/planned.ts";
import type { Account, Stage } from "../core/stage.ts";
import { type Call, type SimReply, wholeNumber } from "../core/wire.ts";
import type { GuideStep, GuideSteps } from "../fit/guide.ts";
import { apiError, envelope } from "./wire.ts";

const APP_NAME = "Lapwing";
const INTENSITIES: Record<string, GuideStep["intensity"]> = {
  "Warm up": "warmup",
  Rest: "rest",
  "Cool down": "cooldown",
};
const MEASURES: Record<string, NonNullable<GuideStep["target"]>["measure"]> = {
  targetHeartRate: "heartRate",
  targetPower: "power",
  targetSpeed: "speed",
  targetPace: "speed",
  targetCadence: "cadence",
};

const watchText = (longest: number): z.ZodString =>
  z
    .string()
    .min(1)
    .max(longest)
    .regex(/^[ -~]*$/);
const field = z.object({
  type: z.string(),
  value: z.union([z.number(), watchText(40)]).optional(),
  min: z.number().optional(),
  max: z.number().optional(),
});
const condition = z.object({
  type: z.enum(["stepDuration", "stepDistance", "manualLap"]),
  value: z.number().positive().optional(),
});
const step = z.object({
  type: z.literal("fields"),
  title: watchText(13),
  fields: z.array(field).min(1),
  transitions: z.tuple([z.object({ condition })]),
});
const repeat = z.object({ type: z.literal("repeat"), times: z.int().min(1).max(100), steps: z.array(step).min(1) });
const guideSchema = z.object({
  type: z.literal("sequence"),
  name: z.string().min(1).max(60),
  description: z.string().min(1).max(256),
  shortDescription: watchText(23),
  owner: z.literal(APP_NAME),
  url: z.url().max(256),
  activities: z.array(z.int()).min(1),
  localDate: z.iso.date(),
  externalId: z.string().max(64),
  steps: z
    .array(z.discriminatedUnion("type", [step, repeat]))
    .min(1)
    .max(1000),
});

function guideOf(steps: z.infer<typeof guideSchema>["steps"]): GuideSteps {
  return steps.map((one) => {
    if (one.type === "repeat") return { count: one.times, steps: guideOf(one.steps) };
    const { type, value } = one.transitions[0].condition;
    const { type: band = "", min = 0, max = 0 } = one.fields.find((shown) => MEASURES[shown.type]) ?? {};
    const [measure, scale] = [MEASURES[band], band === "targetCadence" ? 60 : 1];
    const target = measure && { measure, low: min * scale, high: max * scale };
    return {
      intensity: INTENSITIES[one.title] ?? "active",
      [type === "stepDistance" ? "meters" : "seconds"]: value,
      target,
    };
  });
}

async function unzip(bytes: Uint8Array): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  const zip = await fromBufferPromise(Buffer.from(bytes));
  for await (const entry of zip.eachEntry())
    files.set(entry.fileName, await buffer(await zip.openReadStreamPromise(entry)));
  return files;
}

async function readGuide({ headers, bytes }: Call): Promise<Omit<Planned, "id"> | string> {
  const files = headers["content-type"] === "application/zip" && (await unzip(bytes).catch(() => undefined));
  if (!files) return "The body must be a zip file";
  const icon = files.get("icon.png");
  if (icon?.toString("hex", 12, 24) !== "494844520000012c0000012c") return "icon.png must be 300 x 300";
  const sent = checked(guideSchema, String(files.get("guide.json")));
  if (typeof sent === "string") return sent;
  const sport = sent.activities.includes(2) ? "ride" : "run";
  return { reference: sent.externalId, date: sent.localDate, name: sent.name, sport, steps: guideOf(sent.steps) };
}

/** SuuntoPlus Guides, by method and path. */
export function guideAnswers(
  stage: Stage,
): Record<string, (account: Account, call: Call) => SimReply | Promise<SimReply>> {
  const item = ({ id, reference, date }: Planned): object => ({ id, externalId: reference ?? null, localDate: date });
  const oursIn = ({ planned }: Account, id: string): Planned | undefined =>
    planned.find((one) => one.id === id && !one.foreign);
  const gone = (): SimReply => apiError(404, "Guide not found");

  return {
    async "POST /v2/guides/files"({ planned }, call) {
      const sent = await readGuide(call);
      if (typeof sent === "string") return apiError(400, sent);
      if (planned.some(({ reference }) => reference === sent.reference)) return apiError(409, "The externalId exists");
      const created = { ...sent, id: stage.random.text(10) };
      planned.push(created);
      return { ...envelope(item(created)), status: 201 };
    },
    async "PUT /v2/guides/files/:id"(account, call) {
      const sent = await readGuide(call);
      if (typeof sent === "string") return apiError(400, sent);
      const known = oursIn(account, call.id);
      return known ? envelope(item(Object.assign(known, sent))) : gone();
    },
    "DELETE /v2/guides/files/:id"(account, { id }) {
      const known = oursIn(account, id);
      dropPlanned(account.planned, known);
      return known ? envelope(item(known)) : gone();
    },
    "GET /v2/guides/items"({ planned }, { query }) {
      const offset = wholeNumber(query, "offset", 0);
      return envelope(planned.slice(offset, offset + Math.min(50, wholeNumber(query, "limit", 50))).map(item));
    },
  };
}
