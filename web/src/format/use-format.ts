import { preferences, usePreferences } from "../preferences.ts";
import { type Format, formatFor } from "./format.ts";

const formats = new Map<string, Format>();

/** In the chosen language, with the browser's own regional habits when it speaks that language. */
export function currentFormat(): Format {
  const { language, units } = preferences();
  const key = `${language} ${units}`;
  const format =
    formats.get(key) ?? formatFor(navigator.languages.find((tag) => tag.startsWith(language)) ?? language, units);
  formats.set(key, format);
  return format;
}

export function useFormat(): Format {
  usePreferences();
  return currentFormat();
}
