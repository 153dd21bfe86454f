/** What is on a calendar and is no workout, so that nothing pairs it, sends it to a watch or calls it missed. */
export interface SeasonTables {
  races: {
    id: string;
    athleteId: string;
    date: string;
    name: string;
    sport: string;
    priority: "A" | "B" | "C";
    distanceM: number | null;
    goalS: number | null;
    goal: string | null;
    /** Its result, if a person chose it. */
    activityId: string | null;
  };
  marks: {
    id: string;
    athleteId: string;
    kind: "rest" | "note" | "away";
    startDate: string;
    /** The last day, which for a single day is the first. */
    endDate: string;
    text: string | null;
  };
}
