import { cut } from "../../vocabulary/text.ts";
import type { Span } from "../../vocabulary/workout.ts";
import type { Breathe } from "../breathe.ts";
import type { Draft, DraftLeg } from "../draft.ts";
import { LIMITS, limitCount } from "../limits.ts";
import { inOrder, type Samples } from "../samples.ts";
import { Points } from "./points.ts";
import { sportOfTrack } from "./sports.ts";
import { Values } from "./values.ts";
import { walkXml } from "./walk.ts";

interface Track {
  name?: string;
  type?: string;
  /** A segment is a run of the timer. */
  segments: [start: number, end: number][];
  samples?: Samples;
}

/** Each track is a leg. Routes and waypoints are plans, and are ignored. */
export async function readGpx(bytes: Uint8Array, breathe: Breathe): Promise<Draft> {
  const values = new Values();
  const points = new Points(values);
  const tracks: Track[] = [];
  let title = "";
  let creator = "";
  let segment: Track["segments"][number] | null = null;

  const open = (name: string, attributes: Record<string, string>): void => {
    if (name === "trkpt") {
      points.open();
      points.set("latitude", attributes.lat);
      points.set("longitude", attributes.lon);
    } else if (name === "trkseg") segment = null;
    else if (name === "trk") limitCount(tracks.push({ segments: [] }), LIMITS.legs, "tracks");
    else if (name === "gpx") creator = cut(attributes.creator?.trim() ?? "", 200);
  };
  const closePoint = (track: Track): void => {
    const time = points.close();
    if (time === undefined) return;
    if (!segment) {
      segment = [time, time];
      limitCount(track.segments.push(segment), LIMITS.summaries, "segments");
    }
    segment[0] = Math.min(segment[0], time);
    segment[1] = Math.max(segment[1], time);
  };
  const close = (name: string, text: string, parent: string): void => {
    const track = tracks.at(-1);
    if (name === "name" && (parent === "metadata" || parent === "gpx")) title = text;
    else if (!track) return;
    else if (name === "trkpt") closePoint(track);
    else if (points.inside) points.element(name, text, parent);
    else if (parent === "trk" && (name === "name" || name === "type")) track[name] = text;
    else if (name === "trk") track.samples = points.take();
  };
  const damage = await walkXml(bytes, { open, close }, breathe);

  const legs: DraftLeg[] = [];
  for (const track of tracks) {
    legs.push({
      ...sportOfTrack(track.type, track.name || title),
      stated: {},
      samples: await inOrder(track.samples ?? points.take(), breathe),
      timer: joinOverlaps(track.segments),
      laps: [],
      lengths: [],
    });
  }
  return values.draft({ format: "gpx", name: tracks[0]?.name || title || null, device: creator || null }, legs, damage);
}

/** Some apps begin a segment with each lap, a second after the last, which is no pause. */
function joinOverlaps(segments: Track["segments"]): Span[] {
  const joined: Track["segments"] = [];
  for (const [start, end] of segments.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && start <= last[1] + 2000) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}
