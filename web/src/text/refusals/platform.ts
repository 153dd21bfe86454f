import type { commonRefusal } from "../../../../src/platform/refusal.ts";
import type { Sentences } from "../translation.ts";

export default {
  notFound: {
    en: "This does not exist, or is no longer shared with you.",
    es: "No existe o ya no se comparte contigo.",
  },
  badCursor: { en: "The list has changed. Reload the page.", es: "La lista ha cambiado. Recarga la página." },
} satisfies Sentences<keyof typeof commonRefusal.rules>;
