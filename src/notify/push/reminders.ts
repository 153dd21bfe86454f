import { takeDueReminders } from "../../recovery/check-ins/reminders.ts";
import type { NotifyDeps } from "../deps.ts";
import { queuePushes } from "./send.ts";

const WORDS = {
  en: { title: "How do you feel today?", body: "Your check-in takes ten seconds." },
  es: { title: "¿Cómo te encuentras hoy?", body: "Contarlo te lleva diez segundos." },
};

/** The morning's reminder to check in. It says nothing of the athlete, since it shows on a locked screen. */
export function pushReminders(deps: NotifyDeps): Promise<void> {
  const url = `${deps.settings.publicUrl}/check-in`;
  return takeDueReminders(deps, (tx, due) =>
    queuePushes(
      deps,
      tx,
      due.map(({ athleteId, language }) => ({
        to: athleteId,
        athleteId,
        text: { ...WORDS[language], url, tag: "check-in" },
      })),
    ),
  );
}
