import type { planRefusal } from "../../../../src/plans/refusals.ts";
import type { Sentences } from "../translation.ts";

export default {
  tooManyCopied: {
    en: "That is over {{most}} plans. Copy for fewer athletes at a time.",
    es: "Son más de {{most}} planes. Copia para menos atletas cada vez.",
  },
  dayFull: {
    en: "An athlete can have at most {{most}} plans on {{date}}.",
    es: "Un atleta puede tener como máximo {{most}} planes el {{date}}.",
  },
  tooManyRaces: {
    en: "An athlete can have at most {{most}} races on {{date}}.",
    es: "Un atleta puede tener como máximo {{most}} competiciones el {{date}}.",
  },
  tooManyMarks: {
    en: "At most {{most}} notes, rests and absences can start on {{date}}.",
    es: "Como máximo pueden empezar {{most}} notas, descansos y ausencias el {{date}}.",
  },
  markTooLong: { en: "It can last at most {{most}} days.", es: "Puede durar como máximo {{most}} días." },
  emptyNote: { en: "Write the note.", es: "Escribe la nota." },
  workoutTooBig: {
    en: "A workout can have {{written}} steps, and {{done}} with repetitions. A repeat can run {{count}} times, and lie {{depth}} deep.",
    es: "Un entrenamiento admite {{written}} pasos, y {{done}} contando las repeticiones. Un bloque admite {{count}} repeticiones y {{depth}} niveles.",
  },
  planIdTaken: { en: "Another plan has this id.", es: "Otro plan tiene este identificador." },
  noSteps: {
    en: "Write at least one step, such as 30 min easy.",
    es: "Escribe al menos un paso, como 30 min suave.",
  },
  textAndSteps: {
    en: "These steps are not those of the text.",
    es: "Estos pasos no son los del texto.",
  },
  followsFromSteps: {
    en: "This follows from the workout's steps. Change those instead.",
    es: "Esto se calcula a partir de los pasos del entrenamiento. Cambia los pasos.",
  },
  libraryFull: {
    en: "A library holds at most {{most}} workouts. Delete some first.",
    es: "Una biblioteca admite como máximo {{most}} entrenamientos. Elimina alguno antes.",
  },
  tooManyChanged: {
    en: "That is over {{most}} plans. Do it for fewer athletes, or a part at a time.",
    es: "Son más de {{most}} planes. Hazlo para menos atletas, o por partes.",
  },
  tooManyProgrammes: {
    en: "You can have at most {{most}} programmes. Delete some first.",
    es: "Puedes tener como máximo {{most}} programas. Elimina alguno antes.",
  },
  programmeDayFull: {
    en: "Day {{day}} can have at most {{most}} plans.",
    es: "El día {{day}} puede tener como máximo {{most}} planes.",
  },
  endsTooSoon: {
    en: "The programme has an entry on day {{day}}, so it cannot end before that.",
    es: "El programa tiene una entrada el día {{day}}, así que no puede acabar antes.",
  },
  programmeChanged: {
    en: "The programme was changed meanwhile. Look at it again, and repeat your change.",
    es: "El programa ha cambiado mientras tanto. Vuelve a mirarlo y repite el cambio.",
  },
  undoLaterFirst: {
    en: "The programme has been changed since. Undo the later changes first.",
    es: "El programa ha cambiado desde entonces. Deshaz antes los cambios posteriores.",
  },
  startOrEnd: { en: "Give either a start date or an end date.", es: "Indica una fecha de inicio o una de fin." },
  nobodyToAssign: {
    en: "Choose at least one athlete, or a group that has some.",
    es: "Elige al menos un atleta, o un grupo que tenga alguno.",
  },
  blockBackwards: {
    en: "The last day must not be before the first.",
    es: "El último día no puede ser anterior al primero.",
  },
  blockTooLong: {
    en: "A programme can have at most {{days}} days and {{plans}} plans.",
    es: "Un programa puede tener como máximo {{days}} días y {{plans}} planes.",
  },
  nothingPlanned: {
    en: "The athlete has no plans between these dates.",
    es: "El atleta no tiene planes entre estas fechas.",
  },
  noWorkoutFile: { en: "Choose at least one file.", es: "Elige al menos un archivo." },
  tooManyWorkoutFiles: {
    en: "Only the first {{most}} files were read. Import the rest separately.",
    es: "Solo se han leído los primeros {{most}} archivos. Importa el resto aparte.",
  },
  notTheirActivity: {
    en: "That workout is gone, or is another athlete's.",
    es: "Ese entrenamiento ya no existe o es de otro atleta.",
  },
} satisfies Sentences<keyof typeof planRefusal.rules>;
