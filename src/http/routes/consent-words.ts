import type { Failure } from "../../connections/consent.ts";

const en = {
  choose: "Connect your watch",
  forAthlete: (name: string) => `Workouts will go to the calendar of ${name}, where their coaches can see them.`,
  connect: (label: string) => `Connect with ${label}`,
  history: (days: number): string =>
    days > 0 ? `Workouts from the last ${days} days come too.` : "Past workouts are not included.",
  replaces: (label: string) => `This disconnects ${label}. The workouts that came from it stay.`,
  erases: (label: string) =>
    `This disconnects ${label} and, as its terms require, deletes every workout that came from it. To keep them, import your ${label} archive first.`,
  connected: (label: string) => `${label} is connected`,
  fromNowOn: "New workouts will arrive by themselves.",
  pastComing: "The past workouts that it shares are on their way.",
  importMore: "To go further back, import the archive that your provider lets you export.",
  close: "You can close this page.",
  failed: "Not connected",
  retry: "Try again",
  failures: {
    expired: () => "This link has expired or has been used. Start again from your app, or ask for a new link.",
    denied: (label) => `Access was not approved at ${label}. Nothing has changed.`,
    permissionMissing: (label) =>
      `${label} did not allow your workouts to be shared. Leave that permission on, and accept any terms that ${label} is waiting for.`,
    providerError: (label) => `${label} could not finish connecting. Try again in a few minutes.`,
    accountTaken: (label) =>
      `This ${label} account is connected to another athlete. Disconnect it there first, or ask your admin to.`,
    sourceTaken: () => "You already have another account connected. Disconnect it first.",
    stillErasing: (label) => `Your earlier ${label} workouts are still being deleted. Try again in a minute.`,
  } as Record<Failure, (label: string) => string>,
};

export type Words = typeof en;

const es: Words = {
  choose: "Conecta tu reloj",
  forAthlete: (name) => `Los entrenamientos irán al calendario de ${name}, donde podrán verlos sus entrenadores.`,
  connect: (label) => `Conectar con ${label}`,
  history: (days) =>
    days > 0 ? `También llegan los de los últimos ${days} días.` : "No se incluyen los entrenamientos anteriores.",
  replaces: (label) => `Se desconectará ${label}. Los entrenamientos que llegaron de ahí se conservan.`,
  erases: (label) =>
    `Se desconectará ${label} y, como exigen sus condiciones, se borrarán todos los entrenamientos que llegaron de ahí. Para conservarlos, importa antes tu archivo de ${label}.`,
  connected: (label) => `${label} está conectado`,
  fromNowOn: "Los entrenamientos nuevos llegarán solos.",
  pastComing: "Los entrenamientos anteriores que comparta están en camino.",
  importMore: "Para ir más atrás, importa el archivo que tu proveedor te permite exportar.",
  close: "Ya puedes cerrar esta página.",
  failed: "No se ha conectado",
  retry: "Volver a intentarlo",
  failures: {
    expired: () => "Este enlace ha caducado o ya se ha usado. Empieza de nuevo desde tu aplicación o pide otro.",
    denied: (label) => `No se aprobó el acceso en ${label}. No ha cambiado nada.`,
    permissionMissing: (label) =>
      `${label} no permitió compartir tus entrenamientos. Deja activado ese permiso y acepta las condiciones que tengas pendientes en ${label}.`,
    providerError: (label) => `${label} no pudo completar la conexión. Inténtalo de nuevo en unos minutos.`,
    accountTaken: (label) =>
      `Esta cuenta de ${label} está conectada a otro atleta. Desconéctala allí primero, o pídeselo a tu administrador.`,
    sourceTaken: () => "Ya tienes otra cuenta conectada. Desconéctala primero.",
    stillErasing: (label) => `Aún se están borrando tus entrenamientos de ${label}. Inténtalo de nuevo en un minuto.`,
  },
};

export const WORDS = { en, es };
