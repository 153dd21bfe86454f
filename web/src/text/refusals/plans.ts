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
  notTheirActivity: {
    en: "That workout is gone, or is another athlete's.",
    es: "Ese entrenamiento ya no existe o es de otro atleta.",
  },
} satisfies Sentences<keyof typeof planRefusal.rules>;
