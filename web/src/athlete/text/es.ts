import type { Translation } from "../../text/translation.ts";
import type en from "./en.ts";
import keys from "./keys.es.ts";
import settings from "./settings.es.ts";
import sync from "./sync.es.ts";
import training from "./training.es.ts";

export default {
  tab: {
    today: "Hoy",
    calendar: "Calendario",
    fitness: "Condición",
    connections: "Reloj",
    where: "¿Dónde está el entreno?",
    import: "Importar",
    thresholds: "Umbrales",
    injuries: "Lesiones",
    settings: "Perfil",
  },
  ...training,
  ...sync,
  ...keys,
  ...settings,
} satisfies Translation<typeof en>;
