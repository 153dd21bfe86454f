import { z } from "zod";
import { checked, dropPlanned, keyIn, type Planned } from "../core/planned.ts";
import type { Account } from "../core/stage.ts";
import { type Call, empty, json, type SimReply } from "../core/wire.ts";
import type { GuideSteps } from "../fit/guide.ts";

const INTENSITIES = {
  wu: "warmup",
  active: "active",
  tempo: "active",
  lt: "active",
  recover: "rest",
  rest: "rest",
  cd: "cooldown",
} as const;
const MEASURES = { watts: "power", hr: "heartRate", rpm: "cadence", speed: "speed", rpe: undefined } as const;
const DATA_URL = "data:application/json;base64,";

const target = z.object({ type: keyIn(MEASURES), low: z.number(), high: z.number() });
const step = z.object({
  exit_trigger_type: z.enum(["time", "distance"]),
  exit_trigger_value: z.number().positive(),
  intensity_type: keyIn(INTENSITIES),
  targets: z.tuple([target], target),
});
const repeat = z.object({
  exit_trigger_type: z.literal("repeat"),
  exit_trigger_value: z.int().min(1),
  intervals: z.array(step).min(1),
});
const fileSchema = z.object({
  header: z.object({
    name: z.string(),
    description: z.string().min(1).max(5000),
    workout_type_family: z.literal([0, 1]),
  }),
  intervals: z.array(z.discriminatedUnion("exit_trigger_type", [step, repeat])).min(1),
});

function guideOf(intervals: z.infer<typeof fileSchema>["intervals"]): GuideSteps {
  return intervals.map((one) => {
    if (one.exit_trigger_type === "repeat") return { count: one.exit_trigger_value + 1, steps: guideOf(one.intervals) };
    const [{ type, low, high }] = one.targets;
    const measure = MEASURES[type];
    const end = { [one.exit_trigger_type === "time" ? "seconds" : "meters"]: one.exit_trigger_value };
    return { intensity: INTENSITIES[one.intensity_type], ...end, target: measure && { measure, low, high } };
  });
}

interface Plan {
  owner: Account;
  externalId: string | null;
  steps: GuideSteps;
  deleted: boolean;
}

type Answer = (account: Account, call: Call) => SimReply;

export interface WahooPlans {
  answers: Record<string, Answer>;
  /** The workouts that are still to be done, as the list of all workouts has them. */
  upcoming(account: Account): { id: number; starts: string }[];
}

/** Neither an `external_id` nor a `workout_token` keeps a repeated create from doubling. */
export function createPlans(): WahooPlans {
  const plans = new Map<string, Plan>();
  const dated = new WeakMap<Planned, { planId: string; starts: string }>();
  let serial = 800_000_000;
  const invalid = (error: string): SimReply => json(422, { error });
  const gone = json(404, { error: "Not found" });
  const planOf = (account: Account, id: string): Plan | undefined =>
    [plans.get(id)].find((plan) => plan?.owner === account && !plan.deleted);

  function entryOf(planned: Planned): { id: number; starts: string } {
    const { planId = null, starts = `${planned.date}T12:00:00.000Z` } = dated.get(planned) ?? {};
    const named = { name: planned.name, workout_token: planned.reference ?? null, plan_id: planId && Number(planId) };
    const entry = { id: Number(planned.id), starts, ...named, workout_summary: null };
    return entry;
  }

  const savePlan: Answer = (owner, { id: given, form }) => {
    const file = form.get("plan[file]") ?? "";
    if (!file.startsWith(DATA_URL) || !form.get("plan[provider_updated_at]")) return invalid("A parameter is missing");
    const sent = checked(fileSchema, Buffer.from(file.slice(DATA_URL.length), "base64").toString());
    if (typeof sent === "string") return invalid(sent);
    const known = planOf(owner, given);
    if (given && !known) return gone;
    const [id, steps] = [given || String(++serial), guideOf(sent.intervals)];
    plans.set(id, { owner, externalId: known?.externalId ?? form.get("plan[external_id]"), steps, deleted: false });
    for (const planned of owner.planned) if (dated.get(planned)?.planId === id) planned.steps = steps;
    return json(given ? 200 : 201, { id: Number(id) });
  };

  const saveWorkout: Answer = (account, { id, form }) => {
    const field = (name: string): string => form.get(`workout[${name}]`) ?? "";
    const [planId, starts] = [field("plan_id"), field("starts")];
    const plan = planOf(account, planId);
    if (!plan || !field("name") || !/^\d+$/.test(field("minutes")) || !starts.endsWith("Z"))
      return invalid("Invalid parameter");
    const known = account.planned.find((one) => one.id === id);
    if (id && !known) return gone;
    const sport = field("workout_type_id") === "0" ? "ride" : "run";
    const given = {
      reference: field("workout_token"),
      date: starts.slice(0, 10),
      name: field("name"),
      sport,
      steps: plan.steps,
    } as const;
    const planned = known ? Object.assign(known, given) : { ...given, id: String(++serial) };
    if (!known) account.planned.push(planned);
    dated.set(planned, { planId, starts });
    return json(known ? 200 : 201, entryOf(planned));
  };

  return {
    upcoming: ({ planned }) => planned.filter(({ done }) => !done).map(entryOf),
    answers: {
      "POST /v1/plans": savePlan,
      "PUT /v1/plans/:id": savePlan,
      "GET /v1/plans": (account, { query }) => {
        const found = [...plans].filter(
          ([, plan]) => plan.owner === account && plan.externalId === query.get("external_id"),
        );
        return json(
          200,
          found.map(([id, { externalId, deleted }]) => ({ id: Number(id), external_id: externalId, deleted })),
        );
      },
      "DELETE /v1/plans/:id": (account, { id }) => {
        const plan = planOf(account, id);
        if (plan) plan.deleted = true;
        return plan ? empty(204) : gone;
      },
      "POST /v1/workouts": saveWorkout,
      "PUT /v1/workouts/:id": saveWorkout,
      "DELETE /v1/workouts/:id": ({ planned, workouts }, { id }) => {
        const [known, finished] = [planned.find((one) => one.id === id), workouts.find((one) => one.id === id)];
        dropPlanned(planned, known);
        if (finished) finished.deleted = true;
        return known || finished ? empty(204) : gone;
      },
    },
  };
}
