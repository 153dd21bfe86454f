import type { accountRefusal } from "../../../../src/accounts/refusals.ts";
import type { Sentences } from "../translation.ts";

export default {
  signedOut: {
    en: "You have been signed out. Sign in again.",
    es: "Tu sesión se ha cerrado. Vuelve a iniciarla.",
  },
  wrongCredentials: {
    en: "The email address or the password is wrong.",
    es: "El correo o la contraseña no son correctos.",
  },
  wrongPassword: { en: "This is not your current password.", es: "Esta no es tu contraseña actual." },
  tooManyAttempts: {
    en: "There were too many failed attempts. Wait a few minutes.",
    es: "Demasiados intentos fallidos. Espera unos minutos.",
  },
  crossSite: {
    en: "Open Lapwing at its own address and try again.",
    es: "Abre Lapwing en su propia dirección e inténtalo de nuevo.",
  },
  readOnlyKey: { en: "This key can only read.", es: "Esta clave solo puede leer." },
  tokenGone: {
    en: "This access has ended. Open the app again.",
    es: "Este acceso ha terminado. Vuelve a abrir la aplicación.",
  },
  readOnlyToken: { en: "This access is for reading only.", es: "Este acceso es solo de lectura." },
  notForTokens: { en: "This cannot be done from here.", es: "Esto no se puede hacer desde aquí." },
  notForUrl: { en: "This secret cannot go in an address.", es: "Este secreto no puede ir en una dirección." },
  forKeys: { en: "Only an app's server can do this.", es: "Solo puede hacerlo el servidor de una aplicación." },
  needsPerson: { en: "Sign in as a person to do this.", es: "Inicia sesión como persona para hacerlo." },
  needsKey: {
    en: "Only an app with an API key can set this.",
    es: "Solo puede fijarlo una aplicación con clave de API.",
  },
  needsCoach: { en: "Only a coach can do this.", es: "Solo puede hacerlo un entrenador." },
  needsAdmin: { en: "Only an admin can do this.", es: "Solo puede hacerlo un administrador." },
  needsAthlete: { en: "Only the athlete can do this.", es: "Solo puede hacerlo el atleta." },
  linkGone: {
    en: "This link has expired, was revoked or has been used. Ask for a new one.",
    es: "Este enlace ha caducado, se ha revocado o ya se ha usado. Pide otro.",
  },
  emailTaken: {
    en: "Someone has an account with this address. If it is you, sign in.",
    es: "Ya hay una cuenta con este correo. Si es tuya, inicia sesión.",
  },
  alreadyClaimed: {
    en: "The athlete has already claimed this profile.",
    es: "El atleta ya ha reclamado este perfil.",
  },
  claimNeedsAdmin: {
    en: "Recovery has been turned on for this profile, so the link to claim it must come from an admin or the athlete’s app.",
    es: "Este perfil ha tenido activada la recuperación, así que el enlace para reclamarlo debe venir de un administrador o de la aplicación del atleta.",
  },
  alreadyAthlete: {
    en: "You already have an athlete's profile, and a person has only one.",
    es: "Ya tienes un perfil de atleta, y cada persona solo puede tener uno.",
  },
  athletesOwn: {
    en: "The athlete has an account, so only they can change this.",
    es: "El atleta tiene cuenta, así que solo puede cambiarlo desde ella.",
  },
  ownLink: {
    en: "This is your own join link. Send it to your athletes.",
    es: "Este es tu propio enlace para unirse. Envíaselo a tus atletas.",
  },
  twoAppUsers: {
    en: "An app knows these two profiles as different users. Ask your admin to unlink one of them.",
    es: "Una aplicación tiene estos dos perfiles como usuarios distintos. Pide a tu administrador que desvincule uno.",
  },
  twoProviderAccounts: {
    en: "Each profile is connected to another account of the same brand. Disconnect one, and open this link again.",
    es: "Cada perfil está conectado a una cuenta distinta de la misma marca. Desconecta una y vuelve a abrir este enlace.",
  },
  profileNeeded: {
    en: "You have no athlete's profile yet. Fill one in first.",
    es: "Aún no tienes perfil de atleta. Rellena uno primero.",
  },
  notYourAthlete: {
    en: "One of these athletes is gone, or no longer shares with you. Reload the page.",
    es: "Uno de estos atletas ya no está o ya no comparte contigo. Recarga la página.",
  },
  lastAdmin: {
    en: "This is the only admin. Make someone else an admin first.",
    es: "Es el único administrador. Nombra antes a otro.",
  },
} satisfies Sentences<keyof typeof accountRefusal.rules>;
