import { dayNumber } from "../dates.ts";

/** One item of one morning's check-in. Higher is worse. */
export interface Rating {
  date: string;
  value: number;
}

/** How many days before a date its usual answers are taken from. */
export const USUAL_DAYS = 28;
const LEAST_RATINGS = 7;
/** The share of answers at either end that is not usual. */
const TAIL = 0.1;

/** An answer against the athlete's own earlier ones: one person's 4 is another's 2. */
export interface Usual {
  /** The range that holds the middle eight tenths of them. */
  low: number;
  high: number;
  state: "better" | "usual" | "worse";
}

/** Gives what was usual in the 28 days before a rating, or null if they hold under 7. */
export function usualsOf(ratings: Iterable<{ date: string; value: number | null }>): (rating: Rating) => Usual | null {
  const byDay = new Map<number, number>();
  for (const { date, value } of ratings) if (value !== null) byDay.set(dayNumber(date), value);

  return ({ date, value }) => {
    const day = dayNumber(date);
    const earlier: number[] = [];
    for (let before = day - USUAL_DAYS; before < day; before++) {
      const rating = byDay.get(before);
      if (rating !== undefined) earlier.push(rating);
    }
    if (earlier.length < LEAST_RATINGS) return null;
    earlier.sort((a, b) => a - b);
    const tail = Math.floor(TAIL * earlier.length);
    const [low = value, high = value] = [earlier[tail], earlier.at(-1 - tail)];
    return { low, high, state: value < low ? "better" : value > high ? "worse" : "usual" };
  };
}
