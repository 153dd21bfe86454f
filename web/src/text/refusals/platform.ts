import type { commonRefusal } from "../../../../src/platform/refusal.ts";
import type { Sentences } from "../translation.ts";

export default {
  notFound: {
    en: "This does not exist, or is no longer shared with you.",
    es: "No existe o ya no se comparte contigo.",
  },
  held: {
    en: "This installation was restored or copied, and cannot reach other services until an admin confirms the move.",
    es: "Esta instalación se restauró o se copió, y no contacta con otros servicios hasta que un administrador confirme el traslado.",
  },
  cursorGone: {
    en: "A backup has been restored. Reload the page.",
    es: "Se ha restaurado una copia de seguridad. Recarga la página.",
  },
  badCursor: { en: "The list has changed. Reload the page.", es: "La lista ha cambiado. Recarga la página." },
} satisfies Sentences<keyof typeof commonRefusal.rules>;
