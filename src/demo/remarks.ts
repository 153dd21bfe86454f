import { CAST, type Character } from "./cast.ts";
import { RACES, type Session } from "./sessions.ts";

export interface Exchange {
  athlete: string;
  /** Without one, the comment waits in the coach's inbox. */
  coach?: string;
  /** The athlete has yet to read the answer. */
  isFresh?: true;
}

const AFTER_A_RACE: Record<Character["language"], Exchange> = {
  en: {
    athlete: "Held the pace to the line. Very happy with that.",
    coach: "Well raced. Nothing hard until Thursday.",
  },
  es: { athlete: "Aguanté el ritmo hasta la meta. ¡Qué alegría!", coach: "Gran carrera. Nada fuerte hasta el jueves." },
};

/** The comments under a workout, if there are any. */
export function exchangeAbout(character: Character, session: Session, isLatest: boolean): Exchange | undefined {
  if (session === RACES[character.discipline]) return AFTER_A_RACE[character.language];
  if (!isLatest) return undefined;
  if (character.story === "spike") {
    return {
      athlete: "Me junté con un grupo que prepara maratón y acabé haciendo el doble.",
      coach: "Es un salto muy grande. Descansa dos días y cuéntame cómo van las piernas.",
    };
  }
  if (character.story === "injury") {
    return {
      athlete: "My left Achilles tightened up near the end. Should I run tomorrow?",
    };
  }
  if (character !== CAST[0]) return undefined;
  return {
    athlete: "Buenas sensaciones, mejor que la semana pasada.",
    coach: "Se nota en el pulso. Seguimos así.",
    isFresh: true,
  };
}
