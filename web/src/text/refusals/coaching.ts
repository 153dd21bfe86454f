import type { coachingRefusal } from "../../../../src/coaching/refusals.ts";
import type { Sentences } from "../translation.ts";

export default {
  notAuthor: { en: "Only its author can delete a comment.", es: "Solo su autor puede eliminar un comentario." },
} satisfies Sentences<keyof typeof coachingRefusal.rules>;
