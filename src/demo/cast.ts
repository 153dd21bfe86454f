import type { Physiology } from "../simulator/fit/terms.ts";
import type { Consent } from "../vocabulary/recovery.ts";

export type Discipline = "runner" | "cyclist" | "triathlete" | "beginner";
/** Why someone needs attention. */
export type Story = "spike" | "injury" | "brokenConnection" | "silence" | "missedPlans" | "deadLetter" | "lowHrv";

export interface Character {
  name: string;
  sex: "male" | "female";
  age: number;
  language: "en" | "es";
  home: { timeZone: string; lat: number; lon: number };
  discipline: Discipline;
  /** 0 is a novice, and 1 a club's best. */
  level: number;
  /** When they train on a working day, by their own clock. */
  hour: number;
  story?: Story;
  sharing: { recovery: Consent; weightShared: boolean };
}

const MADRID = { timeZone: "Europe/Madrid", lat: 40.4193, lon: -3.7492 };
const LONDON = { timeZone: "Europe/London", lat: 51.4427, lon: -0.2752 };
const BOULDER = { timeZone: "America/Denver", lat: 40.0395, lon: -105.2608 };
const MEXICO = { timeZone: "America/Mexico_City", lat: 19.4143, lon: -99.2004 };
const SYDNEY = { timeZone: "Australia/Sydney", lat: -33.8975, lon: 151.2336 };

type Row = [
  string,
  Character["sex"],
  number,
  Character["language"],
  Character["home"],
  Discipline,
  number,
  number,
  Story?,
];

/**
 * Nobody here exists: every surname is a wading bird. A visitor signs in as the first. The providers take turns down
 * the list, and a triathlete needs one that passes on a race's legs, which Strava does not.
 */
const ROWS: Row[] = [
  ["Marta Avocet", "female", 34, "es", MADRID, "runner", 0.65, 7],
  ["Tom Dunlin", "male", 41, "en", LONDON, "cyclist", 0.7, 18, "deadLetter"],
  ["Diego Curlew", "male", 38, "es", MADRID, "runner", 0.4, 19, "spike"],
  ["Priya Plover", "female", 29, "en", LONDON, "triathlete", 0.75, 6.5],
  ["Hannah Godwit", "female", 45, "en", BOULDER, "runner", 0.55, 6.5, "injury"],
  ["Iker Sanderling", "male", 26, "es", MADRID, "runner", 1, 8],
  ["Grace Whimbrel", "female", 52, "en", SYDNEY, "cyclist", 0.45, 6, "brokenConnection"],
  ["Mateo Stilt", "male", 33, "es", MEXICO, "triathlete", 0.55, 6.5],
  ["Owen Redshank", "male", 58, "en", LONDON, "beginner", 0.1, 12.5, "silence"],
  ["Lucía Turnstone", "female", 31, "es", MADRID, "cyclist", 0.85, 17.5, "lowHrv"],
  ["Sam Dotterel", "male", 36, "en", BOULDER, "runner", 0.35, 17.5, "missedPlans"],
  ["Ximena Snipe", "female", 24, "es", MEXICO, "beginner", 0.2, 19],
];

/** Everyone else shares their recovery, but not their weight. */
const SHARING: Record<string, Character["sharing"]> = {
  "Tom Dunlin": { recovery: "off", weightShared: false },
  "Priya Plover": { recovery: "private", weightShared: false },
  "Hannah Godwit": { recovery: "off", weightShared: false },
  "Iker Sanderling": { recovery: "shared", weightShared: true },
  "Grace Whimbrel": { recovery: "off", weightShared: false },
  "Owen Redshank": { recovery: "off", weightShared: false },
};

export const CAST: Character[] = ROWS.map(([name, sex, age, language, home, discipline, level, hour, story]) => ({
  name,
  sex,
  age,
  language,
  home,
  discipline,
  level,
  hour,
  story,
  sharing: SHARING[name] ?? { recovery: "shared", weightShared: false },
}));

export const COACH_NAME = "Alex Lapwing";
export const ADMIN_NAME = "Robin Woodcock";

export const GROUPS: Record<Discipline, string> = {
  runner: "Runners",
  cyclist: "Cyclists",
  triathlete: "Triathletes",
  beginner: "First 10K",
};

export function physiologyOf({ sex, age, level, discipline }: Character): Physiology {
  const weightKg = Math.round((sex === "male" ? 80 : 66) - 12 * level);
  const maxHr = Math.round(208 - 0.7 * age);
  return {
    weightKg,
    maxHr,
    thresholdHr: Math.round(maxHr * 0.9),
    restHr: Math.round(64 - 20 * level),
    ftpW: Math.round(weightKg * (2.1 + 2 * level + (discipline === "cyclist" ? 0.3 : 0))),
    runPaceSPerKm: Math.round((sex === "male" ? 335 : 360) - 130 * level),
    swimPaceSPer100m: Math.round(135 - 45 * level),
  };
}
