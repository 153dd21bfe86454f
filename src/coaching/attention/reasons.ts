import { z } from "zod";
import { rounded } from "../../calendar/figures/view.ts";
import { healthOf } from "../../connections/diagnosis.ts";
import { Health } from "../../connections/view.ts";
import { addDays } from "../../training/dates.ts";
import { type Warnings, warningsOn } from "../../training/days.ts";
import { sumOf } from "../../training/fitness.ts";
import type { Source } from "./circumstances.ts";
import type { Overview } from "./overview.ts";
import { reason } from "./reason.ts";
import { HrvDrop, HrvRise, lastingChanges, PainReported, painReported, RestingHrRise } from "./recovery-reasons.ts";

const date = z.iso.date();

/** Most pressing first. `code` and `params` say what `text` says, for translation. */
export const Reason = z.discriminatedUnion("code", [
  reason("injuryReported", { injuryId: z.string(), kind: z.enum(["injury", "illness"]), since: date }),
  PainReported,
  reason("riskUp", { score: z.int(), band: z.enum(["moderate", "high"]), scoreWeekAgo: z.int().nullable() }),
  reason("loadJump", { acwr: z.number(), percent: z.int() }),
  HrvDrop,
  RestingHrRise,
  HrvRise,
  reason("connectionBroken", { provider: z.string(), providerLabel: z.string(), health: Health }),
  reason("missedWorkout", { count: z.int(), planId: z.string(), date }),
  reason("silent", { days: z.int(), lastDate: date.nullable(), note: z.string().nullable() }),
]);
export type Reason = z.infer<typeof Reason>;

const NOTABLE_RISE = 10;

export function reasonsOf(overview: Overview): Reason[] {
  const today = warningsOn(overview.history, overview.history.today);
  const rules: ((overview: Overview, today: Warnings) => Reason[])[] = [
    injuryReported,
    painReported,
    riskUp,
    loadJump,
    lastingChanges,
    connectionBroken,
    missedWorkout,
    silent,
  ];
  return rules.flatMap((rule) => rule(overview, today));
}

function injuryReported({ history }: Overview): Reason[] {
  return lastingInjuries(history).map(({ id, kind, startDate }) => ({
    code: "injuryReported",
    params: { injuryId: id, kind, since: startDate },
    text: `${kind === "injury" ? "Injured" : "Ill"} since ${startDate}.`,
  }));
}

export function lastingInjuries({ injuries, today }: Overview["history"]): Overview["history"]["injuries"] {
  return injuries.filter(({ endDate }) => endDate === null || endDate > today);
}

/** An injury has its own entry, so a rise counts only if training caused it. */
function riskUp({ history }: Overview, today: Warnings): Reason[] {
  const { score, band } = today.injuryRisk;
  if (score === null || band === null || band === "low") return [];
  const weekAgo = warningsOn(history, addDays(history.today, -7));
  if (band === "moderate" && trainingPoints(today) - trainingPoints(weekAgo) < NOTABLE_RISE) return [];
  const scoreWeekAgo = weekAgo.injuryRisk.score;
  const was = scoreWeekAgo === null ? "was not assessed" : `was ${scoreWeekAgo}`;
  const text = `The injury risk index is ${score} (${band}), and ${was} a week ago.`;
  return [{ code: "riskUp", params: { score, band, scoreWeekAgo }, text }];
}

function trainingPoints({ injuryRisk }: Warnings): number {
  return sumOf(injuryRisk.parts.filter(({ part }) => part !== "previousInjury").map(({ points }) => points));
}

function loadJump(_: Overview, { acwr, acwrBand }: Warnings): Reason[] {
  if (acwr === null || acwrBand !== "spike") return [];
  const percent = Math.round((acwr - 1) * 100);
  const text = `The load of the past 7 days is ${percent}% above the 4-week average.`;
  return [{ code: "loadJump", params: { acwr: rounded(acwr, 3), percent }, text }];
}

/** The connection that the athlete removed at its provider, until a workout comes some other way. */
export function revokedSource({ unknown, lastActivity }: Overview["history"]): Source | null {
  const removed = unknown.findLast(({ reason, to }) => reason === "revoked" && to === null);
  if (!removed || (lastActivity?.startTime ?? "") > (removed.since ?? "")) return null;
  const { provider, providerLabel, since } = removed;
  return { provider, providerLabel, health: { ...healthOf(provider, { code: "revoked" }), since } };
}

function sourcesOf({ history, sources }: Overview): Source[] {
  const revoked = revokedSource(history);
  return revoked ? [revoked] : sources;
}

/** A limit on calls passes by itself, and asks nothing of anyone. */
function connectionBroken(overview: Overview): Reason[] {
  return sourcesOf(overview)
    .filter(({ health }) => !health.canSync && health.code !== "rateLimited")
    .map(({ provider, providerLabel, health }) => ({
      code: "connectionBroken",
      params: { provider, providerLabel, health },
      text: health.message,
    }));
}

function missedWorkout({ history: { today }, openPlans }: Overview): Reason[] {
  const missed = openPlans.filter((plan) => plan.status === "missed" && plan.date >= addDays(today, -7));
  const latest = missed.at(-1);
  if (!latest) return [];
  const text =
    missed.length === 1
      ? `Missed the workout planned for ${latest.date}.`
      : `Missed ${missed.length} planned workouts in the past 7 days, the last on ${latest.date}.`;
  return [{ code: "missedWorkout", params: { count: missed.length, planId: latest.id, date: latest.date }, text }];
}

/** A broken connection, an injury or being away already explains a silence. A note may, so it is quoted. */
function silent(overview: Overview): Reason[] {
  const { history } = overview;
  const { contact, lastActivity } = history;
  const days = contact.quietDays;
  const broken = sourcesOf(overview).some(({ health }) => !health.canSync);
  if (!contact.isSilent || contact.offToday?.kind === "away" || broken || lastingInjuries(history).length > 0)
    return [];
  const text = lastActivity
    ? `No workout has arrived for ${days} days.`
    : `No workout has arrived since joining, ${days} days ago.`;
  const note = contact.note?.text ?? null;
  return [{ code: "silent", params: { days, lastDate: lastActivity?.localDate ?? null, note }, text }];
}
