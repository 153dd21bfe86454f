import type { Language } from "../figures.ts";

const en = {
  more: (count: number) => `And ${count} more.`,
  stop: {
    invitations: "Stop invitations to this address",
    resets: "Stop password links by mail",
    comments: "Stop mail about comments",
    digest: "Stop the morning digest",
  },
  invitation: {
    subject: (from: string | null) => (from ? `${from} invites you to Lapwing` : "You are invited to Lapwing"),
    join: "Join, connect your watch, and your workouts reach your coach by themselves. You are asked before anything is shared.",
    claim: "A training profile has been made for you. Claim it, and its workouts and plans become yours.",
    coach: "As a coach, you plan and follow your athletes’ training.",
    admin: "As an admin, you look after people, keys and syncing.",
    action: "Open the invitation",
    note: (day: string) => `The link expires on ${day} (UTC). If you did not expect it, ignore this mail.`,
  },
  confirmation: {
    subject: "Confirm your address for Lapwing",
    lead: (site: string) =>
      `An account at ${site} has this address. Confirm it, so that a link can be sent here if you forget your password.`,
    action: "Confirm my address",
    note: "You will be asked to sign in, if you have not. If the account is not yours, ignore this mail.",
  },
  reset: {
    subject: "Choose a new Lapwing password",
    lead: (site: string) => `Someone asked for a new password for your account at ${site}.`,
    action: "Choose a new password",
    note: "The link works once, for an hour. If it was not you, do nothing: your password stays as it is.",
  },
  comments: {
    subject: (count: number) => (count === 1 ? "You have an unread comment" : `You have ${count} unread comments`),
    from: (name: string) => `Comment from ${name}`,
    action: "Read and reply",
  },
  digest: {
    subject: (day: string) => `Your athletes on ${day}`,
    attention: "Needs attention",
    races: "Races in the next 7 days",
    today: "Planned for today",
    yesterday: "Done yesterday",
    action: "Open Lapwing",
    leftOut: "This mail leaves out the health details that you have not chosen under Account. Lapwing shows them.",
  },
};

const es: typeof en = {
  more: (count) => `Y ${count} más.`,
  stop: {
    invitations: "No recibir invitaciones en esta dirección",
    resets: "No recibir enlaces de contraseña por correo",
    comments: "No recibir correos de comentarios",
    digest: "No recibir el resumen de la mañana",
  },
  invitation: {
    subject: (from) => (from ? `${from} te invita a Lapwing` : "Te han invitado a Lapwing"),
    join: "Únete, conecta tu reloj y tus entrenamientos le llegarán solos a tu entrenador. Nada se comparte sin preguntarte.",
    claim: "Te han creado un perfil de entrenamiento. Reclámalo, y sus entrenamientos y planes serán tuyos.",
    coach: "Como entrenador, planificas y sigues el entrenamiento de tus atletas.",
    admin: "Como administrador, te ocupas de las personas, las claves y la sincronización.",
    action: "Abrir la invitación",
    note: (day) => `El enlace caduca el ${day} (UTC). Si no lo esperabas, ignora este correo.`,
  },
  confirmation: {
    subject: "Confirma tu dirección en Lapwing",
    lead: (site) =>
      `Una cuenta de ${site} tiene esta dirección. Confírmala para poder recibir aquí un enlace si olvidas la contraseña.`,
    action: "Confirmar mi dirección",
    note: "Tendrás que iniciar sesión, si no lo has hecho. Si la cuenta no es tuya, ignora este correo.",
  },
  reset: {
    subject: "Elige una contraseña nueva para Lapwing",
    lead: (site) => `Alguien ha pedido una contraseña nueva para tu cuenta en ${site}.`,
    action: "Elegir una contraseña nueva",
    note: "El enlace sirve una vez, durante una hora. Si no has sido tú, no hagas nada: tu contraseña no cambia.",
  },
  comments: {
    subject: (count) => (count === 1 ? "Tienes un comentario sin leer" : `Tienes ${count} comentarios sin leer`),
    from: (name) => `Comentario de ${name}`,
    action: "Leer y responder",
  },
  digest: {
    subject: (day) => `Tus atletas el ${day}`,
    attention: "Requieren atención",
    races: "Competiciones de los próximos 7 días",
    today: "Planificado para hoy",
    yesterday: "Hecho ayer",
    action: "Abrir Lapwing",
    leftOut: "Este correo omite los datos de salud que no has elegido en Cuenta. Puedes verlos en Lapwing.",
  },
};

export const WORDS: Record<Language, typeof en> = { en, es };
