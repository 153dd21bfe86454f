import type { Channel } from "../../vocabulary/workout.ts";
import { LIMITS, limitCount } from "../limits.ts";
import { type Column, type Samples, SampleTable } from "../samples.ts";
import type { Text } from "./text.ts";
import type { Values } from "./values.ts";

/** The elements of a track point, in both formats and in the extensions of Garmin, Cluetrust, Strava and others. */
const ELEMENTS = {
  latitude: ["latitudedegrees"],
  longitude: ["longitudedegrees"],
  altitudeM: ["ele", "altitudemeters"],
  distanceM: ["distance", "distancemeters"],
  heartRate: ["hr", "heartrate", "heartratebpm", "bpm", "heart_rate", "pulse"],
  cadence: ["cad", "cadence", "runcadence"],
  speedMps: ["speed"],
  powerW: ["power", "watts", "powerinwatts"],
  temperatureC: ["atemp", "wtemp", "temp", "temperature"],
} satisfies Record<Channel, string[]>;
const CHANNELS = Object.keys(ELEMENTS) as Channel[];
const PLACE_OF = new Map(CHANNELS.flatMap((channel, place) => ELEMENTS[channel].map((name) => [name, place])));

/** Collects track points. One is kept only once it closes, so a file cut inside a point gains no half values. */
export class Points {
  inside = false;
  private total = 0;
  private table = new SampleTable();
  /** The table's, by their places in `CHANNELS`. Null until one has a value. */
  private readonly columns = CHANNELS.map((): Column | null => null);
  private time: number | undefined;
  /** The open point's, by their places in `CHANNELS`. */
  private readonly current = new Float64Array(CHANNELS.length);
  private readonly values: Values;

  constructor(values: Values) {
    this.values = values;
  }

  open(): void {
    this.inside = true;
    this.time = undefined;
    for (let place = 0; place < CHANNELS.length; place++) this.current[place] = Number.NaN;
  }

  element(name: string, text: Text | undefined, parent = ""): void {
    if (!text || text.from === text.to) return;
    const place = PLACE_OF.get(name === "value" ? parent : name);
    if (place !== undefined) this.current[place] = this.values.number(text) ?? this.current[place] ?? Number.NaN;
    else if (name === "time") this.time ??= this.values.time(text);
  }

  /** Returns the point's time. A point without one is left out. */
  close(): number | undefined {
    this.inside = false;
    if (this.time === undefined) return undefined;
    limitCount(++this.total, LIMITS.samples, "samples");
    const row = this.table.addRow(this.time);
    CHANNELS.forEach((channel, place) => {
      const value = this.current[place] ?? Number.NaN;
      if (Number.isNaN(value)) return;
      this.columns[place] ??= this.table.column(channel);
      this.columns[place].values[row] = value;
    });
    return this.time;
  }

  /** The points since the last call. */
  take(): Samples {
    const samples = this.table.samples();
    this.table = new SampleTable();
    this.columns.fill(null);
    return samples;
  }
}
