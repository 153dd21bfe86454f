import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "csv-parse/sync";
import { addDays } from "../src/training/dates.ts";
import { type Night, type Signal, type Standing, standingsOf } from "../src/training/recovery/normal.ts";
import { type Usual, usualsOf } from "../src/training/recovery/usual.ts";

export const CREDITS = [
  "LifeSnaps: Yfantidou, Karagianni, Efstathiou, Vakali, Palotti, Giakatos, Marchioro, Kazlouski, Ferrari and Girdzijauskas, doi:10.5281/zenodo.7229547, CC BY 4.0.",
  "SoccerMon: Midoglu, Boeker, Kjæreng Winther, Pettersen, Johansen, Riegler, Halvorsen and Hicks, doi:10.5281/zenodo.10033832, CC BY 4.0.",
];

export interface Firing {
  name: string;
  /** A rule singles a day out for the reader. The rest is only drawn. */
  isRule: boolean;
  people: number;
  /** Those on which there was enough to judge. */
  days: number;
  fired: number;
}

/** `folder` holds `lifesnaps-nights.csv` and `soccermon-wellness/`. */
export function countFirings(folder: string): Firing[] {
  const nights = parse<Record<string, string>>(readFileSync(resolve(folder, "lifesnaps-nights.csv")), {
    columns: true,
  });
  const hrv = judgedWeeks(nights, "rmssd", "hrv");
  const restingHr = judgedWeeks(nights, "resting_hr", "restingHr");
  return [
    count("HRV: lasting drop", true, hrv, ({ lasting }) => lasting === "drop"),
    count("HRV: lasting rise", true, hrv, ({ lasting }) => lasting === "rise"),
    count("Resting heart rate: lasting rise", true, restingHr, ({ lasting }) => lasting === "rise"),
    ...["sleep_quality", "fatigue", "stress", "soreness"].map((item) => {
      const answers = judgedAnswers(resolve(folder, join("soccermon-wellness", `${item}.csv`)));
      return count(
        `Check-in, ${item.split("_")[0]}: worse than usual`,
        true,
        answers,
        ({ state }) => state === "worse",
      );
    }),
    count("HRV: week below the normal range", false, hrv, ({ state }) => state === "below"),
    count("HRV: week above the normal range", false, hrv, ({ state }) => state === "above"),
    count("Resting heart rate: week above the normal range", false, restingHr, ({ state }) => state === "above"),
  ];
}

/** Every day from a person's first night to their last, since a coach is also told on a morning with no reading. */
function judgedWeeks(rows: Record<string, string>[], column: string, signal: Signal): Standing[][] {
  return [...new Set(rows.map(({ person }) => person))].map((person) => {
    const nights: Night[] = rows
      .filter((row) => row.person === person && Number(row[column]) > 0)
      .map((row) => ({ date: row.date ?? "", value: Number(row[column]) }));
    const standingOn = standingsOf(signal, nights);
    const standings: Standing[] = [];
    const last = nights.at(-1)?.date ?? "";
    for (let date = nights[0]?.date; date && date <= last; date = addDays(date, 1)) standings.push(standingOn(date));
    return standings.filter(({ state }) => state !== "unknown");
  });
}

/** A row a day and a column a player, from 1 to 5 with higher better: the reverse of a check-in. */
function judgedAnswers(path: string): Usual[][] {
  const [players = [], ...rows] = parse(readFileSync(path));
  return players.slice(1).map((_, player) => {
    const ratings = rows.flatMap(([date = "", ...cells]) =>
      Number(cells[player]) > 0 ? { date: date.split(".").reverse().join("-"), value: 6 - Number(cells[player]) } : [],
    );
    const usualFor = usualsOf(ratings);
    return ratings.flatMap((rating) => usualFor(rating) ?? []);
  });
}

function count<Day>(name: string, isRule: boolean, people: Day[][], fires: (day: Day) => boolean): Firing {
  const days = people.flat();
  const judged = people.filter((own) => own.length > 0);
  return { name, isRule, people: judged.length, days: days.length, fired: days.filter(fires).length };
}
