import type { athleteRefusal } from "../../../../src/athletes/refusals.ts";
import type { Sentences } from "../translation.ts";

export default {
  noSuchAthlete: {
    en: "One of these athletes is gone, or no longer shares with you. Reload the page.",
    es: "Uno de estos atletas ya no está o ya no comparte contigo. Recarga la página.",
  },
  externalIdTaken: { en: "Another athlete has this id.", es: "Otro atleta tiene este identificador." },
  bornInFuture: {
    en: "The year of birth cannot be in the future.",
    es: "El año de nacimiento no puede ser futuro.",
  },
  notTimeZone: { en: "Choose a time zone from the list.", es: "Elige una zona horaria de la lista." },
  dateOutOfRange: {
    en: "Choose a date from {{from}} to {{to}}.",
    es: "Elige una fecha entre el {{from}} y el {{to}}.",
  },
  endsBeforeStart: { en: "The end cannot be before the start.", es: "El final no puede ser anterior al inicio." },
  noThreshold: { en: "Fill in at least one threshold.", es: "Rellena al menos un umbral." },
  restAboveMax: {
    en: "The resting heart rate must be below the maximum.",
    es: "El pulso en reposo debe ser menor que el máximo.",
  },
  thresholdNotBetween: {
    en: "The threshold heart rate must be between the resting rate and the maximum.",
    es: "El pulso umbral debe estar entre el de reposo y el máximo.",
  },
  mustBeUnderMax: {
    en: "This must be below the maximum of {{bpm}} entered for {{date}}. Change both together.",
    es: "Debe ser menor que el máximo de {{bpm}} indicado para el {{date}}. Cambia ambos a la vez.",
  },
  mustBeUnderThreshold: {
    en: "This must be below the threshold of {{bpm}} entered for {{date}}. Change both together.",
    es: "Debe ser menor que el umbral de {{bpm}} indicado para el {{date}}. Cambia ambos a la vez.",
  },
  mustExceedThreshold: {
    en: "This must be above the threshold of {{bpm}} entered for {{date}}. Change both together.",
    es: "Debe ser mayor que el umbral de {{bpm}} indicado para el {{date}}. Cambia ambos a la vez.",
  },
  mustExceedRest: {
    en: "This must be above the resting rate of {{bpm}} entered for {{date}}. Change both together.",
    es: "Debe ser mayor que el pulso en reposo de {{bpm}} indicado para el {{date}}. Cambia ambos a la vez.",
  },
} satisfies Sentences<keyof typeof athleteRefusal.rules>;
