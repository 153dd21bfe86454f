import type { AppDeps } from "../app/app.ts";
import { dateInZone } from "../athletes/local-time.ts";
import { marks, newMark } from "../plans/marks/marks.ts";
import { newRace, races } from "../plans/races/races.ts";
import type { RaceInput } from "../plans/races/view.ts";
import { addDays, startOfPeriod } from "../training/dates.ts";
import { CAST, type Character, type Discipline, physiologyOf } from "./cast.ts";
import type { Entry } from "./season.ts";
import { RACES } from "./sessions.ts";

type Words = Record<Character["language"], string>;

interface Target extends Pick<RaceInput, "sport" | "priority"> {
  name: Words;
  /** 0 is the last Sunday that the club's plans reach. */
  weeksOn: number;
  km: number;
  /** For a race on foot: the goal, as a share of threshold speed. */
  share?: number;
}

function target(
  weeksOn: number,
  priority: Target["priority"],
  sport: Target["sport"],
  km: number,
  en: string,
  es: string,
): Target {
  return { weeksOn, priority, sport, km, name: { en, es } };
}

const TARGETS: Record<Discipline, Target[]> = {
  runner: [
    { ...target(0, "B", "run", 10, "Riverside 10K", "10K de la Ribera"), share: 1.01 },
    { ...target(12, "A", "run", 42.195, "Marsh Marathon", "Maratón de la Marisma"), share: 0.9 },
  ],
  cyclist: [target(0, "A", "ride", 120, "Three Passes", "Los Tres Puertos")],
  triathlete: [target(7, "A", "multisport", 113, "Lagoon Triathlon", "Triatlón de la Laguna")],
  beginner: [{ ...target(0, "A", "run", 10, "Riverside 10K", "10K de la Ribera"), share: 0.93 }],
};

const TEXTS = {
  trip: { en: "Work trip", es: "Viaje de trabajo" },
  shoes: { en: "Try the race shoes this week", es: "Probar las zapatillas de competir" },
  shifts: { en: "On night shifts", es: "Turnos de noche" },
} satisfies Record<string, Words>;

export const RACE_NAMES: Words[] = Object.values(TARGETS).flatMap((all) => all.map(({ name }) => name));

const [VISITOR, TRAVELLER] = [CAST[0], CAST[7]];

/** Races past and ahead, rest days, a trip and notes. Resolves with the dates of the races to come. */
export async function fillDiary(
  deps: AppDeps,
  { athleteId, character, season }: { athleteId: string; character: Character; season: Entry[] },
  now: number,
): Promise<string[]> {
  const { discipline, language, story, home } = character;
  const today = dateInZone(now, home.timeZone);
  const lastSunday = addDays(startOfPeriod(today, "week"), 13);
  const goalOf = (km?: number, share?: number): number | null =>
    km && share ? Math.round((km * physiologyOf(character).runPaceSPerKm) / share / 30) * 30 : null;

  const past = RACES[discipline];
  const ran = season.find(({ session }) => session === past);
  const entered = TARGETS[discipline].map(({ name, weeksOn, km, share, ...race }): RaceInput => {
    const date = addDays(lastSunday, 7 * weeksOn);
    return { ...race, date, name: name[language], distanceM: Math.round(km * 1000), goalS: goalOf(km, share) };
  });
  const dates = entered.map(({ date }) => date);
  if (ran) {
    entered.push({
      date: ran.date,
      name: past.name[language],
      sport: past.sport === "triathlon" ? "multisport" : past.sport,
      priority: "B",
      distanceM: past.km ? past.km * 1000 : null,
      goalS: goalOf(past.km, past.intensity),
    });
  }
  for (const race of entered) await races.create(deps, athleteId, newRace(race));

  const mark = (kind: "rest" | "note" | "away", from: string, days: number, text?: Words): Promise<unknown> =>
    marks.create(
      deps,
      athleteId,
      newMark({ kind, startDate: from, endDate: addDays(from, days - 1), text: text?.[language] ?? null }),
    );
  if (story === "silence") await mark("note", addDays(today, -9), 5, TEXTS.shifts);
  if (character === TRAVELLER) await mark("away", addDays(today, -1), 5, TEXTS.trip);
  if (character === VISITOR) {
    await mark("note", addDays(lastSunday, -6), 1, TEXTS.shoes);
    for (let ago = -14; ago <= 14; ago++) {
      const date = addDays(today, -ago);
      if (!season.some((entry) => entry.date === date)) await mark("rest", date, 1);
    }
  }
  return dates;
}
