import type { Language } from "../preferences.ts";

/** The keys of an English catalogue, each with any text. A key that is missing or left over is a type error. */
export type Translation<English> = {
  [Key in keyof English]: English[Key] extends string ? string : Translation<English[Key]>;
};

/** A sentence in each language for each of the codes that the server can send. */
export type Sentences<Code extends string> = Record<Code, Record<Language, string>>;
