import type { refusal } from "../../../../src/notify/refusals.ts";
import type { Sentences } from "../translation.ts";

export default {
  notWebUrl: {
    en: "Give a whole address, such as https://example.com/in.",
    es: "Escribe una dirección completa, como https://example.com/in.",
  },
  urlHasPassword: {
    en: "Leave the user name and password out of the address.",
    es: "Quita el usuario y la contraseña de la dirección.",
  },
  privateAddress: {
    en: "Give a public address, or set LAPWING_ALLOW_PRIVATE_ADDRESSES on the server.",
    es: "Escribe una dirección pública o activa LAPWING_ALLOW_PRIVATE_ADDRESSES en el servidor.",
  },
  httpsNeeded: {
    en: "Start it with https://, or set LAPWING_ALLOW_PRIVATE_ADDRESSES on the server.",
    es: "Empieza por https:// o activa LAPWING_ALLOW_PRIVATE_ADDRESSES en el servidor.",
  },
  tooManyEndpoints: {
    en: "There is no room for another endpoint. Delete one first.",
    es: "No caben más destinos. Elimina uno primero.",
  },
  endpointDisabled: {
    en: "This endpoint is disabled. Enable it first.",
    es: "Este destino está desactivado. Actívalo primero.",
  },
  mailOff: {
    en: "This Lapwing does not send this kind of mail. Ask an admin for a link.",
    es: "Este Lapwing no envía este tipo de correo. Pide un enlace a un administrador.",
  },
  tooMuchMail: {
    en: "Too much mail was asked for. Look for the last one, or try again in an hour.",
    es: "Se han pedido demasiados correos. Busca el último o inténtalo dentro de una hora.",
  },
  linkForOne: {
    en: "This link works once, so give one address.",
    es: "Este enlace sirve una vez, así que escribe una sola dirección.",
  },
  timeZoneNeeded: { en: "Choose your time zone.", es: "Elige tu zona horaria." },
  notYourAddress: {
    en: "This link is for another account or an earlier address. Ask for a new one under Account.",
    es: "Este enlace es de otra cuenta o de una dirección anterior. Pide uno nuevo en Cuenta.",
  },
  stopLinkBroken: {
    en: "This link is cut short or too old. Sign in, and turn the mail off under Account.",
    es: "Este enlace está incompleto o es demasiado antiguo. Inicia sesión y desactiva el correo en Cuenta.",
  },
} satisfies Sentences<keyof typeof refusal.rules>;
