import { gpx, iso } from "./xml-file.ts";

const METRES_PER_DEGREE = 111_195;

/** Where a made-up athlete is, in metres from the start, and what else the point holds. */
export interface Fix {
  north: number;
  east?: number;
  altitudeM?: number;
  /** The time written, where that is not the true one. */
  stampS?: number;
  extensions?: string;
}

interface Options {
  head?: string;
  everyS?: number;
  from?: [latitude: number, longitude: number];
}

/** A GPX track of one segment, with a point wherever `fixAt` gives one. */
export function phoneTrack(lengthS: number, fixAt: (atS: number) => Fix | null, options: Options = {}): Buffer {
  const { head = "<type>running</type>", everyS = 1, from: [latitude, longitude] = [47, 8] } = options;
  const points = Array.from({ length: lengthS / everyS + 1 }, (_, index) => {
    const fix = fixAt(index * everyS);
    if (!fix) return "";
    const { north, east = 0, altitudeM, stampS = index * everyS, extensions = "" } = fix;
    const lat = latitude + north / METRES_PER_DEGREE;
    const lon = longitude + east / METRES_PER_DEGREE / Math.cos((latitude * Math.PI) / 180);
    const altitude = altitudeM === undefined ? "" : `<ele>${altitudeM.toFixed(1)}</ele>`;
    return `<trkpt lat="${lat.toFixed(7)}" lon="${lon.toFixed(7)}">${altitude}<time>${iso(stampS)}</time>${extensions}</trkpt>`;
  });
  return Buffer.from(gpx(`<trk>${head}<trkseg>${points.join("\n")}</trkseg></trk>`));
}

/** Seeded noise about 0 with this spread. Each value keeps the share `memory` of the one before. */
export function wander(spread: number, memory: number, seed = 1): () => number {
  let [state, value] = [seed * 7919, 0];
  const uniform = (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647 - 0.5;
  };
  return () => {
    value = memory * value + spread * Math.sqrt(1 - memory ** 2) * 2 * (uniform() + uniform() + uniform());
    return value;
  };
}
