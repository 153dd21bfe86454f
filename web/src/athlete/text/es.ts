import type { Translation } from "../../text/translation.ts";
import type en from "./en.ts";
import keys from "./keys.es.ts";
import settings from "./settings.es.ts";
import sync from "./sync.es.ts";
import training from "./training.es.ts";

export default {
  tabs: {
    today: "Hoy",
    calendar: "Calendario",
    progress: "Progreso",
    workouts: "Entrenos",
    health: "Salud",
    setUp: "Ajustes",
  },
  tab: {
    today: "Hoy",
    calendar: "Calendario",
    races: "Competiciones",
    volume: "Volumen",
    bests: "Marcas",
    workouts: "Entrenamientos",
    fitness: "Condición",
    connections: "Reloj",
    where: "¿Dónde está el entreno?",
    import: "Importar",
    thresholds: "Umbrales",
    recovery: "Recuperación",
    injuries: "Lesiones",
    risk: "Índice de lesión",
    settings: "Perfil y privacidad",
  },
  ...training,
  ...sync,
  ...keys,
  ...settings,
} satisfies Translation<typeof en>;
