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
} satisfies Sentences<keyof typeof refusal.rules>;
