import type { demoRefusal } from "../../../../src/demo/refusals.ts";
import type { Sentences } from "../translation.ts";

export default {
  peakUnderWay: {
    en: "A peak is under way. Wait for it to end.",
    es: "Hay un pico en curso. Espera a que termine.",
  },
  notWearing: { en: "Choose an athlete whose watch is connected.", es: "Elige un atleta con el reloj conectado." },
  notLoopback: { en: "Open the demo at 127.0.0.1 or localhost.", es: "Abre la demo en 127.0.0.1 o localhost." },
} satisfies Sentences<keyof typeof demoRefusal.rules>;
