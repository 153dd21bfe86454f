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
  returnUrlNotListed: {
    en: "Open Lapwing at its own address and try again.",
    es: "Abre Lapwing en su propia dirección e inténtalo de nuevo.",
  },
} satisfies Sentences<keyof typeof connectionRefusal.rules>;
