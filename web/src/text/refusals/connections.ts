import type { connectionRefusal } from "../../../../src/connections/refusals.ts";
import type { Sentences } from "../translation.ts";

export default {
  accountTaken: {
    en: "That {{provider}} account is connected to another athlete. Disconnect it there first.",
    es: "Esa cuenta de {{provider}} está conectada a otro atleta. Desconéctala allí primero.",
  },
  sourceTaken: {
    en: "The athlete already has {{provider}} connected. Disconnect it first.",
    es: "El atleta ya tiene {{provider}} conectado. Desconéctalo primero.",
  },
  stillErasing: {
    en: "The athlete's earlier data is still being erased. Try again in a minute.",
    es: "Aún se están borrando los datos anteriores del atleta. Inténtalo en un minuto.",
  },
  stillConnected: {
    en: "{{provider}} is still connected. Disconnect it first.",
    es: "{{provider}} sigue conectado. Desconéctalo primero.",
  },
  takesNoPlans: {
    en: "{{provider}} takes no plans. Download them as files.",
    es: "{{provider}} no admite planes. Descárgalos como archivos.",
  },
  providerOff: {
    en: "{{provider}} is turned off here. Ask your admin.",
    es: "{{provider}} está desactivado aquí. Consulta a tu administrador.",
  },
  providerNotSetUp: {
    en: "This provider is not set up here. Ask your admin.",
    es: "Este proveedor no está configurado aquí. Consulta a tu administrador.",
  },
  noHistoryConsent: {
    en: "This provider is not connected, or needs no separate permission for past workouts.",
    es: "Este proveedor no está conectado o no necesita un permiso aparte para los entrenamientos anteriores.",
  },
  noProviders: {
    en: "No provider is set up here yet. Ask your admin.",
    es: "Aún no hay ningún proveedor configurado. Consulta a tu administrador.",
  },
  takesOnlyKeys: {
    en: "{{provider}} is connected with a key here, on the athlete's own page.",
    es: "Aquí {{provider}} se conecta con una clave, en la página del atleta.",
  },
  takesNoKey: {
    en: "{{provider}} takes no key here.",
    es: "Aquí {{provider}} no admite claves.",
  },
  keyNeeded: {
    en: "Paste the API key from your {{provider}} settings.",
    es: "Pega la clave de API de tus ajustes de {{provider}}.",
  },
  keyRefused: {
    en: "{{provider}} does not accept this key. Copy it again.",
    es: "{{provider}} no acepta esta clave. Vuelve a copiarla.",
  },
  keyIsOperators: {
    en: "{{provider}} allows only the operator's own key, from the settings.",
    es: "{{provider}} solo permite la clave del propio operador, puesta en la configuración.",
  },
  operatorKeyRefused: {
    en: "{{provider}} does not accept the key in the settings. Make a new one at {{url}}, set it, and restart Lapwing.",
    es: "{{provider}} no acepta la clave de la configuración. Crea otra en {{url}}, ponla y reinicia Lapwing.",
  },
  keyUnchecked: {
    en: "{{provider}} is not answering, so the key could not be checked. Try again shortly.",
    es: "{{provider}} no responde y no se ha podido comprobar la clave. Inténtalo dentro de un rato.",
  },
  notCoachedThere: {
    en: "The key's owner does not coach this athlete at {{provider}}.",
    es: "El dueño de la clave no entrena a este atleta en {{provider}}.",
  },
  returnUrlNotListed: {
    en: "Open Lapwing at its own address and try again.",
    es: "Abre Lapwing en su propia dirección e inténtalo de nuevo.",
  },
} satisfies Sentences<keyof typeof connectionRefusal.rules>;
