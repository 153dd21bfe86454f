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
  noReading: { en: "Fill in at least one value.", es: "Rellena al menos un valor." },
  impossibleReading: {
    en: "This value is not possible. Check it, and its unit.",
    es: "Este valor no es posible. Revísalo, y también su unidad.",
  },
} satisfies Sentences<keyof typeof recoveryRefusal.rules>;
