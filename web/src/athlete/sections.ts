/**
 * An athlete's pages, under the tab of the question that they answer. A tab opens its first. Each page is the athlete's
 * own at `/NAME`, and their coach's at `/athletes/ID/NAME`.
 */
const PAGES_OF = {
  today: ["today"],
  calendar: ["calendar", "races"],
  progress: ["volume", "bests", "fitness"],
  workouts: ["workouts"],
  health: ["recovery", "injuries", "risk"],
  setUp: ["connections", "where", "import", "thresholds", "settings"],
} as const;

export type Tab = keyof typeof PAGES_OF;
export type Section = (typeof PAGES_OF)[Tab][number];

export const SECTIONS: Section[] = Object.values(PAGES_OF).flat();

export const TABS = (Object.keys(PAGES_OF) as Tab[]).flatMap((tab) => {
  const sections: readonly Section[] = PAGES_OF[tab];
  return sections[0] ? { tab, first: sections[0], sections } : [];
});

export function pathForCoach(athleteId: string, section: Section): string {
  return section === "today" ? `/athletes/${athleteId}` : `/athletes/${athleteId}/${section}`;
}
