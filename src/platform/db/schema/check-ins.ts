export interface CheckInTables {
  checkIns: {
    id: string;
    athleteId: string;
    date: string;
    sleep: number | null;
    fatigue: number | null;
    stress: number | null;
    soreness: number | null;
    /** JSON: where it hurts. Null if nothing does. */
    pain: string | null;
  };
  checkInReminders: {
    athleteId: string;
    /** `HH:MM` in the athlete's time zone. */
    localTime: string;
    /** The local date whose reminder has been dealt with, or "". Any other date, even an earlier one, gets its own. */
    lastDate: string;
  };
}
