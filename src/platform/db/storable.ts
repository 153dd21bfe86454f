const UNSTORABLE = /[\0\p{Cs}]/gu;
/** Also as JSON escapes them. Most text has neither, and costs only this one search. */
const SUSPECT = /[\0\ud800-\udfff]|\\u(?:0000|[dD][89a-fA-F])/;
const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

/**
 * Every value passes through this on its way to either engine, so that both hold the same. PostgreSQL refuses a NUL.
 * It stores JSON that escapes a NUL or half a character, and then fails every query that looks into that JSON. Each
 * becomes U+FFFD.
 */
export function storable<Value>(value: Value): Value | string {
  if (typeof value !== "string" || !SUSPECT.test(value)) return value;
  const text = value.replace(UNSTORABLE, "\uFFFD");
  if (!isJson(text)) return text;
  // A string in it may be JSON too, as in a list of rows.
  return text.replace(JSON_STRING, (literal) => {
    const given: string = JSON.parse(literal);
    const clean = storable(given);
    return clean === given ? literal : JSON.stringify(clean);
  });
}

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}
