import type { Instant } from "../../../vocabulary/workout.ts";

// Made-up exports, in the layouts of real ones.

/** Due north at an even speed, with a point every five seconds. */
export function gpxOf(start: Instant, { seconds = 600, speedMps = 3 } = {}): string {
  const points = Array.from({ length: seconds / 5 + 1 }, (_, n) => {
    const latitude = (47 + (n * 5 * speedMps) / 111_195).toFixed(7);
    return `<trkpt lat="${latitude}" lon="8"><ele>400</ele><time>${new Date(start + n * 5000).toISOString()}</time></trkpt>`;
  });
  return `<gpx><trk><trkseg>${points.join("")}</trkseg></trk></gpx>`;
}

const STRAVA_HEADER = `Activity ID,Activity Date,Activity Name,Activity Type,Activity Description,Elapsed Time,Distance,
Max Heart Rate,Relative Effort,Commute,Activity Private Note,Activity Gear,Filename,Athlete Weight,Bike Weight,Elapsed Time,
Moving Time,Distance,Max Speed,Average Speed,Elevation Gain,Elevation Loss,Elevation Low,Elevation High,Max Grade,Average Grade,
Average Positive Grade,Average Negative Grade,Max Cadence,Average Cadence,Max Heart Rate,Average Heart Rate,Max Watts,
Average Watts,Calories,Max Temperature,Average Temperature,Relative Effort,Total Work,Number of Runs,Uphill Time,Downhill Time,
Other Time,Perceived Exertion,<span class="translation_missing">Type</span>,Start Time,Weighted Average Power`.split(
  /,\n?/,
);

/** Each row is 45 minutes over 8 km, with an effort of 7. `heading` translates the header. */
export function stravaCsv(
  rows: { id: number; date: string; name?: string; type?: string; description?: string; file?: string }[],
  heading = (english: string): string => english,
): string {
  const lines = rows.map(({ id, date, name = "", type = "Run", description = "", file = "" }) => {
    const opening = [
      id,
      date,
      name,
      type,
      description,
      3000,
      "8.00",
      171,
      "",
      false,
      "A private note",
      "",
      file,
      70,
      "",
    ];
    const figures = { 15: 3000, 16: 2700, 17: 8000.5, 20: 55, 21: 50, 30: 171, 31: 148, 34: 610, 43: 7 };
    return Object.assign(Array(STRAVA_HEADER.length).fill(""), opening, figures);
  });
  const quoted = (cell: unknown): string => `"${String(cell).replaceAll('"', '""')}"`;
  return [STRAVA_HEADER.map(heading), ...lines].map((cells) => `${cells.map(quoted).join(",")}\n`).join("");
}

export function garminJson(activities: object[]): string {
  return JSON.stringify([{ summarizedActivitiesExport: activities }]);
}

export function appleDate(time: Instant): string {
  return `${new Date(time + 7_200_000).toISOString().slice(0, 19).replace("T", " ")} +0200`;
}

export function appleHeartRate(time: Instant, bpm: number, source = "Watch"): string {
  const date = appleDate(time);
  return `<Record type="HKQuantityTypeIdentifierHeartRate" sourceName="${source}" unit="count/min" startDate="${date}" endDate="${date}" value="${bpm}"/>`;
}

export function appleWorkout(
  start: Instant,
  { type = "Running", minutes = 10, pausedMinutes = 0, inside = "" },
): string {
  const dates = `startDate="${appleDate(start)}" endDate="${appleDate(start + (minutes + pausedMinutes) * 60_000)}"`;
  return `<Workout workoutActivityType="HKWorkoutActivityType${type}" duration="${minutes}" durationUnit="min" sourceName="Watch" ${dates}>${inside}</Workout>`;
}

export function appleXml(elements: string[]): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE HealthData [
<!ELEMENT HealthData ANY>
<!ENTITY secret "expanded">
]>
<HealthData locale="en_GB">
<Record type="HKCategoryTypeIdentifierPregnancy" sourceName="Clinic" value="A medical record"/>
${elements.join("\n")}
</HealthData>`;
}
