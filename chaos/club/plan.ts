import { hash } from "node:crypto";
import { generateFit } from "../../src/simulator/fit/generate.ts";
import type { Random } from "../../src/simulator/random.ts";

/** How a workout can reach Lapwing with no provider. */
export type OwnWay = "upload" | "export" | "app" | "hand";

/** One file of a workout, and who gets it: the athlete's first or second provider, or Lapwing itself. */
export interface Take {
  via: 0 | 1 | OwnWay;
  sport: "ride" | "run";
  file: Buffer;
  sha256: string;
  start: number;
  durationS: number;
  unreadable: boolean;
}

export interface Outing {
  start: number;
  takes: Take[];
  /** The first two takes are halves of the third. */
  halved: boolean;
}

const DURATION_S = 60;

export function takeOf(
  random: Random,
  sport: Take["sport"],
  via: Take["via"],
  start: number,
  durationS = DURATION_S + random.below(6),
): Take {
  const file = Buffer.from(generateFit({ start, durationS, sport, intensity: 0.9, seed: random.below(2 ** 31) }));
  return { via, sport, file, sha256: hash("sha256", file), start, durationS, unreadable: false };
}

export function planOuting(random: Random, start: number, hasSecondDevice: boolean, ways: OwnWay[]): Outing {
  const sport = random.below(2) ? "ride" : "run";
  const take = (via: Take["via"], afterS = 0, durationS?: number): Take =>
    takeOf(random, sport, via, start + afterS * 1000, durationS);

  const [first, dice] = [take(0), random.next()];
  if (dice < 0.01) {
    const file = Buffer.from(random.text(600));
    return { start, halved: false, takes: [{ ...first, file, sha256: hash("sha256", file), unreadable: true }] };
  }
  if (dice < 0.03) return { start, halved: true, takes: [first, take(0, 200), take("upload", 0, 270)] };
  if (dice < 0.05 && ways.includes("hand")) return { start, halved: false, takes: [take("hand")] };
  const takes = [first];
  const via = pick(
    random,
    ways.filter((way) => way !== "hand"),
  );
  if (dice < 0.14) takes.push(random.below(2) ? { ...first, via } : take(via, 2));
  if (hasSecondDevice && random.below(2)) takes.push(take(1, 3));
  return { start, halved: false, takes };
}

export function pick<Item>(random: Random, items: readonly Item[]): Item {
  const item = items[random.below(items.length)];
  if (item === undefined) throw new RangeError("There is nothing to pick from.");
  return item;
}
