import type { fieldRefusal, httpRefusal } from "../../../../src/http/refusals.ts";
import type { Sentences } from "../translation.ts";

export default {
  noRoute: {
    en: "Lapwing did not understand this. Reload the page and try again.",
    es: "Lapwing no lo ha entendido. Recarga la página e inténtalo de nuevo.",
  },
  unknownParameter: {
    en: "This page is out of date. Reload it and try again.",
    es: "Esta página está desactualizada. Recárgala e inténtalo de nuevo.",
  },
  malformed: {
    en: "Lapwing did not understand this. Reload the page and try again.",
    es: "Lapwing no lo ha entendido. Recarga la página e inténtalo de nuevo.",
  },
  bodyTooLarge: { en: "This is too large to send.", es: "Es demasiado grande para enviarlo." },
  notJson: {
    en: "Lapwing did not understand this. Reload the page and try again.",
    es: "Lapwing no lo ha entendido. Recarga la página e inténtalo de nuevo.",
  },
  holdsNul: {
    en: "This has a hidden character that cannot be saved. Type it again.",
    es: "Contiene un carácter oculto que no se puede guardar. Escríbelo de nuevo.",
  },
  badEventId: {
    en: "Lapwing did not understand this. Reload the page and try again.",
    es: "Lapwing no lo ha entendido. Recarga la página e inténtalo de nuevo.",
  },
  badExternalId: {
    en: "This id is too long, or is not one line.",
    es: "Este identificador es muy largo o tiene varias líneas.",
  },
  listedTwice: { en: "This is listed twice.", es: "Esto aparece dos veces." },
  keyReused: {
    en: "This was sent before with other contents. Reload the page and try again.",
    es: "Ya se envió con otro contenido. Recarga la página e inténtalo de nuevo.",
  },
  stillRunning: {
    en: "This is still being saved. Try again in a moment.",
    es: "Aún se está guardando. Inténtalo en un momento.",
  },
  replyLost: {
    en: "This was already saved. Reload the page to see it.",
    es: "Ya se guardó. Recarga la página para verlo.",
  },
  tooOften: {
    en: "You can do this at most {{most}} times in a minute. Wait a moment.",
    es: "Puedes hacer esto como máximo {{most}} veces por minuto. Espera un momento.",
  },
  tooManyAtOnce: {
    en: "You already have {{most}} of these under way. Wait for one to end.",
    es: "Ya tienes {{most}} en curso. Espera a que termine alguna.",
  },
  serverBusy: {
    en: "Lapwing is busy. Try again in a moment.",
    es: "Lapwing está ocupado. Inténtalo de nuevo en un momento.",
  },
  noSuchProvider: {
    en: "No provider of this name is turned on.",
    es: "No hay ningún proveedor activo con ese nombre.",
  },
  notFromProvider: { en: "This did not come from the provider.", es: "No procede del proveedor." },
  notStored: {
    en: "Lapwing is not available just now. Try again in a moment.",
    es: "Lapwing no está disponible ahora. Inténtalo en un momento.",
  },
  needsMetricsToken: { en: "This needs the token for metrics.", es: "Hace falta el token de las métricas." },
  notReady: {
    en: "Lapwing is not available just now. Try again in a moment.",
    es: "Lapwing no está disponible ahora. Inténtalo en un momento.",
  },
  notBuilt: {
    en: "The web app is not built. Tell your admin.",
    es: "La aplicación web no está compilada. Avisa a tu administrador.",
  },
  databaseAway: {
    en: "Lapwing is not available just now. Try again in a moment.",
    es: "Lapwing no está disponible ahora. Inténtalo en un momento.",
  },
  unavailable: {
    en: "Lapwing had a problem. Try again in a moment; if it goes on, tell your admin.",
    es: "Lapwing ha tenido un problema. Inténtalo en un momento; si continúa, avisa a tu administrador.",
  },
  required: { en: "Fill this in.", es: "Rellena este campo." },
  notNumber: { en: "Type a number.", es: "Escribe un número." },
  notWhole: { en: "Type a whole number.", es: "Escribe un número entero." },
  atLeast: { en: "This must be at least {{limit}}.", es: "Debe ser como mínimo {{limit}}." },
  above: { en: "This must be more than {{limit}}.", es: "Debe ser mayor que {{limit}}." },
  atMost: { en: "This must be at most {{limit}}.", es: "Debe ser como máximo {{limit}}." },
  below: { en: "This must be less than {{limit}}.", es: "Debe ser menor que {{limit}}." },
  tooShort: { en: "Use at least {{limit}} characters.", es: "Usa al menos {{limit}} caracteres." },
  tooLong: { en: "Use at most {{limit}} characters.", es: "Usa como máximo {{limit}} caracteres." },
  tooFewItems: { en: "Choose at least {{limit}}.", es: "Elige al menos {{limit}}." },
  tooManyItems: { en: "Choose at most {{limit}}.", es: "Elige como máximo {{limit}}." },
  notEmail: {
    en: "Type an email address, such as name@example.com.",
    es: "Escribe un correo, como nombre@example.com.",
  },
  notDate: { en: "Choose a date.", es: "Elige una fecha." },
  notTime: { en: "Choose a date and a time.", es: "Elige una fecha y una hora." },
  notAChoice: { en: "Choose one of the options.", es: "Elige una de las opciones." },
  notValid: { en: "Check this and try again.", es: "Revísalo e inténtalo de nuevo." },
} satisfies Sentences<keyof typeof httpRefusal.rules | keyof typeof fieldRefusal.rules>;
