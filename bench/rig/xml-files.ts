import { iso, SECOND } from "../../src/platform/clock.ts";
import { modelWorkout } from "../../src/simulator/fit/model.ts";
import type { Sample } from "../../src/simulator/fit/track.ts";

// Made-up runs at 1 Hz, laid out as Strava writes GPX and as a watch's maker writes TCX. `start` is 08:00 UTC.

const ROUTES = 8;
const MODEL_START = Date.parse("2000-01-01T08:00:00Z");

/** Writing the text takes longer than reading it, so each route is written once and then given other dates. */
function redated(durationS: number, write: (samples: Sample[]) => string): (start: number, seed: number) => Uint8Array {
  const texts = new Map<number, string>();
  return (start, index) => {
    const seed = index % ROUTES;
    const text = texts.get(seed) ?? write(modelWorkout({ start: MODEL_START, durationS, seed })[0]?.samples ?? []);
    texts.set(seed, text);
    return Buffer.from(text.replaceAll(iso(MODEL_START).slice(0, 11), iso(start).slice(0, 11)));
  };
}

function timeOf({ atS }: Sample): string {
  return iso(MODEL_START + atS * SECOND);
}

export const gpxOf = redated(3600, (samples) => {
  const points = samples.map(
    (sample) => `
   <trkpt lat="${sample.lat.toFixed(7)}" lon="${sample.lon.toFixed(7)}">
    <ele>${sample.altitudeM.toFixed(1)}</ele>
    <time>${timeOf(sample).replace(".000", "")}</time>
    <extensions>
     <gpxtpx:TrackPointExtension>
      <gpxtpx:hr>${sample.heartRate}</gpxtpx:hr>
      <gpxtpx:cad>${sample.cadence}</gpxtpx:cad>
     </gpxtpx:TrackPointExtension>
    </extensions>
   </trkpt>`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<gpx creator="Lapwing Simulator" version="1.1" xmlns="http://www.topografix.com/GPX/1/1"
 xmlns:gpxtpx="http://www.garmin.com/xmlschemas/TrackPointExtension/v1">
 <trk><name>Made up</name><type>running</type><trkseg>${points.join("")}</trkseg></trk>
</gpx>`;
});

export const tcxOf = redated(2400, (samples) => {
  const points = samples.map(
    (sample) => `
    <Trackpoint>
     <Time>${timeOf(sample)}</Time>
     <Position>
      <LatitudeDegrees>${sample.lat.toFixed(7)}</LatitudeDegrees>
      <LongitudeDegrees>${sample.lon.toFixed(7)}</LongitudeDegrees>
     </Position>
     <AltitudeMeters>${sample.altitudeM.toFixed(1)}</AltitudeMeters>
     <DistanceMeters>${sample.distanceM.toFixed(2)}</DistanceMeters>
     <HeartRateBpm><Value>${sample.heartRate}</Value></HeartRateBpm>
     <Extensions>
      <ns3:TPX><ns3:Speed>${sample.speedMps.toFixed(3)}</ns3:Speed><ns3:RunCadence>${sample.cadence}</ns3:RunCadence></ns3:TPX>
     </Extensions>
    </Trackpoint>`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<TrainingCenterDatabase xmlns="http://www.garmin.com/xmlschemas/TrainingCenterDatabase/v2"
 xmlns:ns3="http://www.garmin.com/xmlschemas/ActivityExtension/v2">
 <Activities><Activity Sport="Running"><Id>${iso(MODEL_START)}</Id>
  <Lap StartTime="${iso(MODEL_START)}">
   <TotalTimeSeconds>${samples.length}</TotalTimeSeconds>
   <DistanceMeters>${samples.at(-1)?.distanceM.toFixed(2)}</DistanceMeters>
   <Track>${points.join("")}</Track>
  </Lap>
 </Activity></Activities>
</TrainingCenterDatabase>`;
});
