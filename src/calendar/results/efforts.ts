import { z } from "zod";
import type { Queries } from "../../platform/db/database.ts";
import type { Bests } from "../../training/bests.ts";
import type { DateRange } from "../../training/dates.ts";
import { bestMeans } from "../../training/efforts.ts";
import { SPORTS, type Sport } from "../../vocabulary/sport.ts";
import { pastActivities } from "../figures/past-legs.ts";
import { believedIn, isCatchingUp, resultsWithin, unpacked } from "./stored-results.ts";

export const EffortView = z
  .object({
    sport: z.enum(SPORTS),
    kind: z.enum(["distance", "power", "heartRate"]),
    durationS: z.number().describe("The time taken over a distance, or the time for which a mean was held."),
    distanceM: z.number().nullable(),
    avgPowerW: z.number().nullable(),
    avgHr: z.number().nullable(),
    activityId: z.string(),
    date: z.iso.date(),
  })
  .meta({ id: "BestEffort" });
export type EffortView = z.infer<typeof EffortView>;

interface Where {
  sport: Sport;
  activityId: string;
  localDate: string;
}

export async function bestEffortsOf(db: Queries, athleteId: string, dates: Partial<DateRange>): Promise<EffortView[]> {
  const records = new Records();
  if (await isCatchingUp(db, athleteId)) {
    // Slower, but the recordings have known these efforts in every version.
    for await (const [activity, recordings] of pastActivities(db, athleteId, dates)) {
      for (const leg of activity.legs) {
        const where = { sport: leg.sport, activityId: activity.id, localDate: activity.localDate };
        records.offer(effortsOf(where, believedIn(activity, leg, recordings)));
      }
    }
    return records.list();
  }
  const rows = await resultsWithin(db, athleteId, dates)
    .select(["activityId", "localDate", "sport", "power", "heartRate", "distances"])
    .$narrowType<Where>()
    .execute();
  for (const row of rows) records.offer(storedEfforts(row));
  return records.list();
}

export function storedEfforts(row: Where & { [Column in keyof Bests]?: string | null }): EffortView[] {
  const { power, heartRate, distances } = row;
  return effortsOf(row, { power: unpacked(power), heartRate: unpacked(heartRate), distances: unpacked(distances) });
}

export function effortsOf({ sport, activityId, localDate: date }: Where, bests: Omit<Bests, "speed">): EffortView[] {
  const efforts: EffortView[] = [];
  const add = (kind: EffortView["kind"], durationS: number, amount: number): void => {
    const distanceM = kind === "distance" ? amount : null;
    const avgPowerW = kind === "power" ? amount : null;
    const avgHr = kind === "heartRate" ? amount : null;
    efforts.push({ sport, kind, durationS, distanceM, avgPowerW, avgHr, activityId, date });
  };
  for (const { timeS, distanceM } of bests.distances) add("distance", timeS, distanceM);
  for (const { durationS, value } of bestMeans(bests.power)) add("power", durationS, value);
  for (const { durationS, value } of bestMeans(bests.heartRate)) add("heartRate", durationS, value);
  return efforts;
}

function extentOf(effort: EffortView): number {
  return effort.distanceM ?? effort.durationS;
}

export function meritOf(effort: EffortView): number {
  return effort.avgPowerW ?? effort.avgHr ?? -effort.durationS;
}

export function isSameEvent(a: EffortView, b: EffortView): boolean {
  return extentOf(a) === extentOf(b) && a.kind === b.kind && a.sport === b.sport;
}

/** The best so far in each event. A record belongs to whoever set it first. */
export class Records {
  readonly #held: EffortView[] = [];

  offer(efforts: EffortView[]): this {
    for (const effort of efforts) {
      const place = this.#held.findIndex((held) => isSameEvent(held, effort));
      const held = this.#held[place];
      const gain = held ? meritOf(effort) - meritOf(held) : 0;
      if (!held) this.#held.push(effort);
      else if (gain > 0 || (gain === 0 && effort.date < held.date)) this.#held[place] = effort;
    }
    return this;
  }

  list(): EffortView[] {
    return this.#held.toSorted(
      (a, b) =>
        SPORTS.indexOf(a.sport) - SPORTS.indexOf(b.sport) || a.kind.localeCompare(b.kind) || extentOf(a) - extentOf(b),
    );
  }
}
