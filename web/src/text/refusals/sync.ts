import type { syncRefusal } from "../../../../src/sync/refusals.ts";
import type { Sentences } from "../translation.ts";

export default {
  originalMissing: {
    en: "The original file is missing or damaged. Ask your admin to restore it from a backup.",
    es: "El archivo original falta o está dañado. Pide a tu administrador que lo restaure de una copia.",
  },
  readDifferently: {
    en: "This workout has to be read again from its file. If that does not happen soon, tell your admin.",
    es: "Hay que volver a leer este entrenamiento de su archivo. Si no ocurre pronto, avisa a tu administrador.",
  },
  noFiles: { en: "Choose at least one file.", es: "Elige al menos un archivo." },
  uploadCutShort: { en: "The upload was cut short.", es: "La subida se ha interrumpido." },
  uploadStalled: {
    en: "The upload stood still for {{seconds}} seconds.",
    es: "La subida lleva {{seconds}} segundos parada.",
  },
  uploadTooLarge: { en: "Send at most {{gib}} GiB at a time.", es: "Envía como máximo {{gib}} GiB cada vez." },
  tooManyFiles: {
    en: "Send at most {{most}} files at a time, or a zip of them.",
    es: "Envía como máximo {{most}} archivos cada vez, o un zip con ellos.",
  },
} satisfies Sentences<keyof typeof syncRefusal.rules>;
