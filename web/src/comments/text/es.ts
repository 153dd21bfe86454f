import type { Translation } from "../../text/translation.ts";
import type en from "./en.ts";

export default {
  title: "Comentarios",
  note: "Entre atleta y entrenadores.",
  write: "Escribe un comentario",
  send: "Enviar",
  delete: "¿Eliminar este comentario?",
  deleteNote: "Desaparece para todos y no se puede recuperar.",
  new: "Nuevo",
  onPlan: "en el plan",
  plan: "Entrenamiento planificado",
  unread_one: "{{count}} comentario nuevo",
  unread_other: "{{count}} comentarios nuevos",
  inbox: {
    title: "Mensajes",
    readAll: "Marcar todo como leído",
    notify: "Avisos",
    effort: "esfuerzo {{rpe}} de 10",
    planned: "previsto para el {{date}}",
  },
} satisfies Translation<typeof en>;
