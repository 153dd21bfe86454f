import type { Channel } from "../../vocabulary/workout.ts";
import { LIMITS, limitCount } from "../limits.ts";
import { type Samples, SampleTable } from "../samples.ts";
import type { Values } from "./values.ts";

/** The elements of a track point, in both formats and in the extensions of Garmin, Cluetrust, Strava and others. */
const CHANNEL_OF = new Map(
  Object.entries({
    latitude: ["latitudedegrees"],
    longitude: ["longitudedegrees"],
    altitudeM: ["ele", "altitudemeters"],
    distanceM: ["distance", "distancemeters"],
    heartRate: ["hr", "heartrate", "heartratebpm", "bpm", "heart_rate", "pulse"],
    cadence: ["cad", "cadence", "runcadence"],
    speedMps: ["speed"],
    powerW: ["power", "watts", "powerinwatts"],
    temperatureC: ["atemp", "wtemp", "temp", "temperature"],
  } satisfies Record<Channel, string[]>).flatMap(([channel, names]) => names.map((name) => [name, channel as Channel])),
);

/** Collects track points. One is kept only once it closes, so a file cut inside a point gains no half values. */
export class Points {
  inside = false;
  private total = 0;
  private table = new SampleTable();
  private time: number | undefined;
  private readonly current = new Map<Channel, number>();
  private readonly values: Values;

  constructor(values: Values) {
    this.values = values;
  }

  open(): void {
    this.inside = true;
    this.time = undefined;
    this.current.clear();
  }

  set(channel: Channel, text: string | undefined): void {
    const value = this.values.number(text);
    if (value !== undefined) this.current.set(channel, value);
  }

  element(name: string, text: string, parent: string): void {
    const channel = CHANNEL_OF.get(name === "value" ? parent : name);
    if (channel) this.set(channel, text);
    else if (name === "time") this.time ??= this.values.time(text);
  }

  /** Returns the point's time. A point without one is left out. */
  close(): number | undefined {
    this.inside = false;
    if (this.time === undefined) return undefined;
    limitCount(++this.total, LIMITS.samples, "samples");
    const row = this.table.addRow(this.time);
    for (const [channel, value] of this.current) this.table.column(channel).values[row] = value;
    return this.time;
  }

  /** The points since the last call. */
  take(): Samples {
    const samples = this.table.samples();
    this.table = new SampleTable();
    return samples;
  }
}
