import type { Translation } from "../../text/translation.ts";
import type en from "./keys.en.ts";

export default {
  key: {
    offer: "Es gratis y recibe de casi cualquier reloj.",
    operatorOffer: "Tu propia cuenta, con la clave de la configuración de este Lapwing.",
    instead: "Usar una clave",
    label: "Clave de API",
    where: "Está en Developer Settings, dentro de",
    settings: "tus ajustes de {{provider}}",
    kept: "La clave se guarda cifrada. Lapwing solo la usa para leer, salvo que actives el envío de planes. Los entrenos que llegaron a {{provider}} desde Strava no se transmiten, y con los de Garmin podría acabar pasando lo mismo.",
    account: "¿De quién son los entrenos?",
    owner: "{{name}} (dueño de la clave)",
    operator:
      "Se conectará la cuenta cuya clave está en la configuración de este Lapwing. {{provider}} solo se lo permite al titular de la clave.",
    submit: "Conectar",
    connected: "{{provider}} está conectado. Los entrenos están en camino.",
    polled: "Lapwing pide los nuevos varias veces por hora.",
    withheld_one: "Falta un entreno: llegó desde {{origin}} y {{provider}} no puede transmitirlo.",
    withheld_other: "Faltan {{count}} entrenos: llegaron desde {{origin}} y {{provider}} no puede transmitirlos.",
    withheldAdvice: "Impórtalos desde una exportación",
    disconnectNote:
      "Dejan de llegar entrenos y Lapwing deja de usar la clave, que sigue siendo válida en {{provider}}.",
    refused: "Vuelve a conectar con la clave actual y llegarán los entrenos pendientes.",
  },
} satisfies Translation<typeof en>;
