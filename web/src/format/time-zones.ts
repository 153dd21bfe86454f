export const BROWSER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** For a select. Browsers differ in which of a zone's names they list, so the one in use is always added. */
export function zoneChoices(inUse: string): { value: string; label: string }[] {
  const zones = [...new Set([inUse, "UTC", ...Intl.supportedValuesOf("timeZone")])];
  return zones.sort().map((value) => ({ value, label: value.replaceAll("_", " ") }));
}
