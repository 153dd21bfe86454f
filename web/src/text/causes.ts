import type { CauseCode } from "../../../src/vocabulary/causes.ts";
import type { Sentences } from "./translation.ts";

/** `unknown` is for what was stored before causes had codes. */
export const CAUSES = {
  providerDown: {
    en: "The provider did not answer, or did not have the file ready.",
    es: "El proveedor no respondió o aún no tenía listo el archivo.",
  },
  providerRefused: {
    en: "The provider refused the request, and asking again is unlikely to help.",
    es: "El proveedor rechazó la petición, y no es probable que sirva repetirla.",
  },
  rateLimited: {
    en: "The provider allows no more requests for now.",
    es: "El proveedor no admite más peticiones por ahora.",
  },
  misconfigured: {
    en: "The provider does not accept this installation's keys. An admin must check them.",
    es: "El proveedor no acepta las claves de esta instalación. Un administrador debe revisarlas.",
  },
  providerOff: {
    en: "The provider is turned off in this installation's settings.",
    es: "El proveedor está desactivado en los ajustes de esta instalación.",
  },
  reconnectNeeded: {
    en: "The provider no longer gives access. The athlete must connect again.",
    es: "El proveedor ya no da acceso. El atleta debe volver a conectarse.",
  },
  permissionMissing: {
    en: "The athlete has not given a permission that the provider asks for.",
    es: "El atleta no ha dado un permiso que el proveedor exige.",
  },
  disconnected: { en: "The watch was disconnected meanwhile.", es: "El reloj se desconectó entretanto." },
  withheld: {
    en: "The provider does not pass this workout on. Import its file instead.",
    es: "El proveedor no transmite este entrenamiento. Importa su archivo.",
  },
  undecodable: {
    en: "The file is kept, but it cannot be read as a workout.",
    es: "El archivo está guardado, pero no se puede leer como entrenamiento.",
  },
  damagedDownload: { en: "The file arrived damaged.", es: "El archivo llegó dañado." },
  wrongClock: {
    en: "The workout is dated in the future. The clock of the watch, or of the server, is wrong.",
    es: "El entrenamiento tiene fecha futura. La hora del reloj, o la del servidor, está mal.",
  },
  originalMissing: {
    en: "The uploaded file is no longer there. Upload it again.",
    es: "El archivo subido ya no está. Vuelve a subirlo.",
  },
  otherWork: { en: "Other work has to finish first.", es: "Antes tiene que terminar otra tarea." },
  scheduled: { en: "It is due later.", es: "Está previsto para más tarde." },
  notWanted: { en: "It is no longer needed.", es: "Ya no hace falta." },
  interrupted: { en: "Lapwing was interrupted while doing it.", es: "Lapwing se interrumpió mientras lo hacía." },
  tookTooLong: { en: "It took too long, and was stopped.", es: "Tardó demasiado y se detuvo." },
  storeDown: { en: "Lapwing could not store files.", es: "Lapwing no pudo guardar archivos." },
  databaseDown: { en: "Lapwing could not reach its database.", es: "Lapwing no pudo acceder a su base de datos." },
  mailRefused: {
    en: "The mail server could not be reached, or did not take the message.",
    es: "No se pudo contactar con el servidor de correo, o no aceptó el mensaje.",
  },
  onHold: {
    en: "This is a restored copy, which contacts no one until an admin confirms the move.",
    es: "Esta es una copia restaurada, que no contacta con nadie hasta que un administrador confirme el traslado.",
  },
  otherVersion: {
    en: "It needs another version of Lapwing. An admin must finish the upgrade.",
    es: "Necesita otra versión de Lapwing. Un administrador debe terminar la actualización.",
  },
  unexpected: {
    en: "Something went wrong in Lapwing. Its log says what.",
    es: "Algo falló en Lapwing. Su registro dice qué.",
  },
  unknown: { en: "The technical details give the cause.", es: "La causa está en los detalles técnicos." },
} satisfies Sentences<CauseCode | "unknown">;
