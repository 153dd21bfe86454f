export const FIGURES = ["sleepS", "hrvMs", "restingHr", "weightKg"] as const;
export type Figure = (typeof FIGURES)[number];
type Figures = Record<Figure, number | null>;

/** One upload of a sleep. No two of an athlete's have a figure in common. */
export interface Upload extends Figures {
  date: string;
  kind: "night" | "fragment" | "nap";
  /** The figures that a webhook has carried to a 200. */
  acknowledged: Set<Figure>;
}

export interface Sleeper {
  id: string;
  source: string;
  consented: boolean;
  /** In the order in which they were made. Each date has a whole night. */
  uploads: Upload[];
  /** What Lapwing holds at the end. */
  days: (Figures & { date: string })[];
}

/** Garmin cannot be asked for its nights, and nothing in two final versions of a sleep says which is the later. */
const PUSH_ONLY = "garmin";
const UNORDERED: Figure[] = ["sleepS", "hrvMs"];
const WITHOUT_WEIGHT = ["suunto", "coros"];

/** Each date shows its last revision, or the best that Garmin's webhooks allow. Without consent nothing is held. */
export function* nightsCountOnce(sleepers: Sleeper[]): Generator<{ guarantee: number; what: string }> {
  for (const { id, source, consented, uploads, days } of sleepers) {
    const dates = new Set(consented ? uploads.map(({ date }) => date) : []);
    for (const { date } of days.filter((day) => !dates.has(day.date))) {
      const why = consented ? "on which they did not wake" : "without their consent";
      yield { guarantee: 2, what: `${id} has a night from ${source} on ${date}, ${why}.` };
    }
    for (const date of dates) {
      const versions = uploads.filter((upload) => upload.date === date && upload.kind !== "nap");
      for (const figure of FIGURES) {
        const shown = days.find((day) => day.date === date)?.[figure] ?? null;
        const allowed = allowedOf(source, figure, versions);
        if (allowed.includes(shown)) continue;
        const what = `${id} has ${figure} ${shown} from ${source} on ${date}, and should have ${allowed.join(" or ")}.`;
        yield { guarantee: shown === null ? 3 : 6, what };
      }
    }
  }
}

function allowedOf(source: string, figure: Figure, versions: Upload[]): (number | null)[] {
  if (figure === "weightKg" && WITHOUT_WEIGHT.includes(source)) return [null];
  const whole = versions.filter(({ kind }) => kind === "night");
  if (source !== PUSH_ONLY) return [whole.at(-1)?.[figure] ?? null];
  const last = whole.findLastIndex(({ acknowledged }) => acknowledged.has(figure));
  if (last >= 0) return whole.slice(UNORDERED.includes(figure) ? 0 : last).map((night) => night[figure]);
  const any = versions.map((version) => version[figure]);
  return versions.some(({ acknowledged }) => acknowledged.has(figure)) ? any : [...any, null];
}
