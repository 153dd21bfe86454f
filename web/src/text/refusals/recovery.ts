import type { recoveryRefusal } from "../../../../src/recovery/refusals.ts";
import type { Sentences } from "../translation.ts";

export default {
  recoveryOff: {
    en: "Recovery is off. Turn it on first.",
    es: "La recuperación está desactivada. Actívala primero.",
  },
  recoveryNotShared: {
    en: "This athlete does not share their recovery.",
    es: "Este atleta no comparte su recuperación.",
  },
  recoveryIsOwn: { en: "Only the athlete can do this.", es: "Solo el atleta puede hacerlo." },
  notEntrySource: {
    en: "What a watch has sent cannot be edited. Enter the day by hand instead.",
    es: "Lo que envía un reloj no se puede editar. Introduce el día a mano.",
  },
  badRecoveryRange: {
    en: "Choose a period that starts before it ends, of {{mostDays}} days at most.",
    es: "Elige un periodo que empiece antes de terminar, de {{mostDays}} días como máximo.",
  },
  noAnswer: { en: "Answer at least one question.", es: "Responde al menos a una pregunta." },
  noReading: { en: "Fill in at least one value.", es: "Rellena al menos un valor." },
  impossibleReading: {
    en: "This value is not possible. Check it, and its unit.",
    es: "Este valor no es posible. Revísalo, y también su unidad.",
  },
} satisfies Sentences<keyof typeof recoveryRefusal.rules>;
