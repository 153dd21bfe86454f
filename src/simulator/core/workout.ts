import { generateFit } from "../fit/generate.ts";
import { modelWorkout } from "../fit/model.ts";
import { readSamples, readSummary } from "../fit/read.ts";
import { elapsedSOf, type Instant, type WorkoutSpec, wholeSecondMs } from "../fit/spec.ts";
import { type Summary, summaryOf, type Track, totalsOf } from "../fit/track.ts";

/** A workout to generate or, with `file`, one to serve. By default an hour's run that has just ended. */
export interface WorkoutInput extends Partial<WorkoutSpec> {
  /** Served byte for byte. `start`, `durationS`, `sport` and `utcOffsetS` then override what the file says. */
  file?: Uint8Array;
  name?: string;
  /** The provider's own name or code for the sport, in place of the one for `sport`. For COROS, `mode/subMode`. */
  sportCode?: string;
  /** Typed in by hand: a summary with no file. */
  manual?: boolean;
  /** Visible only to the athlete. */
  private?: boolean;
  /** When the watch synced. Now by default. */
  uploadedAt?: Instant;
  /** The app's reference for the planned workout that was followed. */
  followed?: string | undefined;
}

/** The summary changes; the file stays as the device wrote it. */
export type WorkoutEdit = Pick<WorkoutInput, "name" | "private"> &
  Partial<Pick<Summary, "sport" | "distanceM" | "activeS">>;

const summariesOfFiles = new WeakMap<Uint8Array, Summary | undefined>();

/** Holds a recipe instead of samples, so that a hundred thousand of them fit in memory. */
export class SimWorkout {
  /** The provider's id for it. */
  readonly id: string;
  readonly providerUserId: string;
  readonly device: string;
  readonly manual: boolean;
  readonly sportCode: string | undefined;
  readonly followed: string | undefined;
  readonly uploadedAt: number;
  modifiedAt: number;
  private: boolean;
  deleted = false;
  readonly #input: WorkoutInput;
  readonly #seed: number;
  #name: string | undefined;
  #summary: Summary | undefined;

  constructor(
    input: WorkoutInput,
    made: { id: string; providerUserId: string; device: string; seed: number; now: number },
  ) {
    this.id = made.id;
    this.providerUserId = made.providerUserId;
    this.device = input.device ?? made.device;
    this.manual = input.manual ?? false;
    this.sportCode = input.sportCode;
    this.followed = input.followed;
    this.private = input.private ?? false;
    this.uploadedAt = new Date(input.uploadedAt ?? made.now).getTime();
    this.modifiedAt = this.uploadedAt;
    this.#input = { ...input };
    this.#seed = input.seed ?? made.seed;
    this.#name = input.name;
    // Fails now, not at the first download, if the recipe is impossible.
    this.#spec();
  }

  get name(): string {
    const { start, utcOffsetS, sport } = this.summary;
    const hour = new Date(start + utcOffsetS * 1000).getUTCHours();
    return this.#name ?? `${hour < 12 ? "Morning" : hour < 18 ? "Afternoon" : "Evening"} ${sport}`;
  }

  get summary(): Summary {
    this.#summary ??= this.#input.file ? this.#summariseFile(this.#input.file) : this.#summariseModel();
    return this.#summary;
  }

  /** By the look of its first bytes. */
  get fileType(): "FIT" | "GPX" | "TCX" {
    const opening = Buffer.from(this.#input.file?.subarray(0, 512) ?? []);
    return opening.includes("<gpx") ? "GPX" : opening.includes("<TrainingCenterDatabase") ? "TCX" : "FIT";
  }

  /** With `leg`, a file of that leg alone. A given file cannot be split, and is served whole. */
  file(leg?: number): Uint8Array {
    return this.#input.file ?? generateFit(this.#spec(), leg);
  }

  tracks(): Track[] {
    const { file } = this.#input;
    if (!file) return modelWorkout(this.#spec());
    return [{ sport: "other", indoor: false, samples: readSamples(file, this.summary.start), lapStarts: [0] }];
  }

  apply({ name, private: hidden, ...totals }: WorkoutEdit, now: number): void {
    this.#name = name ?? this.name;
    this.private = hidden ?? this.private;
    this.#summary = { ...this.summary, ...totals };
    this.modifiedAt = now;
  }

  #spec(): WorkoutSpec & { start: number } {
    const elapsedS = elapsedSOf(this.#input);
    const start = wholeSecondMs(this.#input.start ?? this.uploadedAt - elapsedS * 1000);
    return { ...this.#input, start, device: this.device, seed: this.#seed };
  }

  #summariseModel(): Summary {
    const spec = this.#spec();
    const legs = modelWorkout(spec).map(({ sport, indoor, samples }) => {
      const totals = totalsOf(samples, spec.start);
      const { start, elapsedS, activeS, distanceM } = totals;
      return { sport, indoor, ...(this.manual ? { start, elapsedS, activeS, distanceM } : totals) };
    });
    return summaryOf(legs, spec.utcOffsetS ?? 0) ?? this.#bareSummary();
  }

  #summariseFile(file: Uint8Array): Summary {
    if (!summariesOfFiles.has(file)) summariesOfFiles.set(file, readSummary(file));
    const read = summariesOfFiles.get(file) ?? this.#bareSummary();
    const { start, durationS, sport, utcOffsetS } = this.#input;
    return {
      ...read,
      start: start === undefined ? read.start : wholeSecondMs(start),
      activeS: durationS ?? read.activeS,
      elapsedS: durationS ?? read.elapsedS,
      sport: sport === "triathlon" ? "multisport" : (sport ?? read.sport),
      utcOffsetS: utcOffsetS ?? read.utcOffsetS,
    };
  }

  #bareSummary(): Summary {
    const { start } = this.#spec();
    return { sport: "other", indoor: false, start, elapsedS: 3600, activeS: 3600, utcOffsetS: 0, legs: [] };
  }
}
