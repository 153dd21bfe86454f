import type { Language } from "../../training/steps/text/phrases.ts";
import { readWorkoutText } from "../../training/steps/text/read.ts";
import { writeWorkoutText } from "../../training/steps/text/write.ts";
import type { LibraryWorkout } from "./library.ts";

type Starter = [id: string, sport: LibraryWorkout["sport"], en: string, es: string, text: string];

/** Every target is relative, so each suits any athlete. */
const STARTERS: Starter[] = [
  ["strides", "run", "Easy run with strides", "Rodaje con progresivos", "40 min easy, 6 x (20 s strides, 70 s jog)"],
  ["long-run", "run", "Long run, steady finish", "Tirada larga con final vivo", "70 min easy, 20 min steady"],
  ["tempo", "run", "Tempo run", "Carrera a tempo", "15 min easy, 25 min tempo, 10 min easy"],
  [
    "cruise",
    "run",
    "Threshold kilometres",
    "Miles a umbral",
    "15 min easy, 6 x (1 km threshold, 1 min jog), 10 min easy",
  ],
  [
    "800s",
    "run",
    "800s at 5k pace",
    "Series de 800 a ritmo de 5k",
    "15 min easy, 6 x (800 m at 5k pace, 2 min jog), 10 min easy",
  ],
  ["fartlek", "run", "Fartlek", "Fartlek", "15 min easy, 10 x (1 min hard, 1 min easy), 10 min easy"],
  [
    "marathon",
    "run",
    "Marathon blocks",
    "Bloques de maratón",
    "3 km easy, 3 x (4 km marathon pace, 1 km easy), 2 km easy",
  ],
  ["endurance", "ride", "Endurance ride", "Salida de fondo", "2 h Z2"],
  [
    "sweet-spot",
    "ride",
    "Sweet spot",
    "Sweet spot",
    "15 min easy, 3 x (12 min sweet spot, 4 min very easy), 10 min easy",
  ],
  [
    "over-unders",
    "ride",
    "Over-unders",
    "Cambios sobre el umbral",
    "15 min easy, 3 x (3 x (2 min 92% FTP, 1 min 108% FTP), 5 min very easy), 10 min easy",
  ],
  [
    "vo2max",
    "ride",
    "VO2max threes",
    "VO2máx de tres minutos",
    "20 min easy, 5 x (3 min VO2max, 3 min very easy), 10 min easy",
  ],
  ["css", "swim", "Hundreds at CSS", "Cienes a CSS", "400 m easy, 10 x (100 m CSS, 20 s rest), 200 m easy"],
  [
    "swim-endurance",
    "swim",
    "Steady four hundreds",
    "Cuatrocientos moderados",
    "300 m easy, 4 x (400 m steady, 40 s rest), 200 m easy",
  ],
];

export function starterWorkouts(language: Language): LibraryWorkout[] {
  return STARTERS.map(([id, sport, en, es, text]) => {
    const { steps } = readWorkoutText(text, sport);
    const workout = writeWorkoutText(steps, { sport, language });
    return { id: `starter-${id}`, name: { en, es }[language], sport, notes: null, workout, steps };
  });
}
