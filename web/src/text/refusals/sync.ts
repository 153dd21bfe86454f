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
  notAppSource: { en: "An app cannot use this name.", es: "Una aplicación no puede usar este nombre." },
  noDuration: { en: "The workout needs a duration.", es: "El entrenamiento necesita una duración." },
  activeOverElapsed: {
    en: "The active time is longer than the elapsed time.",
    es: "El tiempo activo es mayor que el tiempo total.",
  },
  unevenColumn: { en: "Each sample needs a time.", es: "Cada muestra necesita su instante." },
  notFromStart: {
    en: "The samples' times must count from the start.",
    es: "Los tiempos de las muestras deben contar desde el inicio.",
  },
  pauseEndsFirst: { en: "A pause ends before it starts.", es: "Una pausa termina antes de empezar." },
  unreadableSamples: { en: "The samples cannot be read.", es: "No se pueden leer las muestras." },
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
