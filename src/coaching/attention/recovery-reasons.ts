import { z } from "zod";
import { Pain } from "../../recovery/check-ins/view.ts";
import { isHardSession } from "../../training/recovery/hard-session.ts";
import type { Overview } from "./overview.ts";
import { reason } from "./reason.ts";

const HardSession = z
  .object({ kind: z.enum(["plan", "race"]), id: z.string(), name: z.string().nullable() })
  .meta({ id: "HardSession" });
type HardSession = z.infer<typeof HardSession>;

const hardSession = HardSession.nullable().describe(
  "A race today, or a long or intense plan that is still to be done.",
);

export const PainReported = reason("painReported", { date: z.iso.date(), ...Pain.shape, hardSession });

const change = {
  week: z.number().describe("The mean of the past 7 days, in ms or bpm."),
  low: z.number().describe("Of the normal range."),
  high: z.number(),
  hardSession,
};

export const HrvDrop = reason("hrvDrop", change);
export const HrvRise = reason("hrvRise", change);
export const RestingHrRise = reason("restingHrRise", change);
type Change = z.infer<typeof HrvDrop | typeof HrvRise | typeof RestingHrRise>;

const CHANGES: Record<Change["code"], [what: string, unit: string]> = {
  hrvDrop: ["HRV has stayed below", "ms"],
  hrvRise: ["HRV has stayed above", "ms"],
  restingHrRise: ["Resting heart rate has stayed above", "bpm"],
};

const SIDES = { left: " (left)", right: " (right)", both: " (both sides)" };

/** It stands for a week, or until a check-in in which nothing hurts. */
export function painReported(overview: Overview): z.infer<typeof PainReported>[] {
  const { date, pain } = overview.morning?.checkIn ?? {};
  if (!date || !pain) return [];
  const hardSession = hardSessionOf(overview);
  const text = `Reported pain on ${date}: ${pain.where.join(", ")}${pain.side ? SIDES[pain.side] : ""}.`;
  return [{ code: "painReported", params: { date, ...pain, hardSession }, text: warned(text, hardSession) }];
}

export function lastingChanges(overview: Overview): Change[] {
  if (!overview.morning) return [];
  const { hrv, resting } = overview.morning;
  function told(code: Change["code"], week: number | null, low: number | null, high: number | null): Change[] {
    if (week === null || low === null || high === null) return [];
    const [[what, unit], hardSession] = [CHANGES[code], hardSessionOf(overview)];
    const [mean, from, to] = [week, low, high].map(Math.round);
    const text = `${what} normal: ${mean} ${unit} over the past 7 days, against ${from} to ${to}.`;
    return [{ code, params: { week, low, high, hardSession }, text: warned(text, hardSession) }];
  }
  return [
    hrv.lasting === "drop" ? told("hrvDrop", hrv.weekMs, hrv.lowMs, hrv.highMs) : [],
    resting.lasting === "rise" ? told("restingHrRise", resting.weekBpm, resting.lowBpm, resting.highBpm) : [],
    hrv.lasting === "rise" ? told("hrvRise", hrv.weekMs, hrv.lowMs, hrv.highMs) : [],
  ].flat();
}

function hardSessionOf({ history: { today }, openPlans, races }: Overview): HardSession | null {
  const race = races.find(({ date }) => date === today);
  if (race) return { kind: "race", id: race.id, name: race.name };
  const plan = openPlans.find((one) => one.date === today && isHardSession(one));
  return plan ? { kind: "plan", id: plan.id, name: plan.name } : null;
}

function warned(text: string, session: HardSession | null): string {
  if (!session) return text;
  return `${text} ${session.kind === "race" ? "There is a race today." : "A hard session is planned today."}`;
}
