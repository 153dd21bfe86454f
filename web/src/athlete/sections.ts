/** An athlete's pages, in order. Each is their own at `/NAME`, and their coach's at `/athletes/ID/NAME`. */
export const SECTIONS = [
  "today",
  "calendar",
  "fitness",
  "connections",
  "where",
  "import",
  "thresholds",
  "injuries",
  "settings",
] as const;

export type Section = (typeof SECTIONS)[number];

export function pathForCoach(athleteId: string, section: Section): string {
  return section === "today" ? `/athletes/${athleteId}` : `/athletes/${athleteId}/${section}`;
}
