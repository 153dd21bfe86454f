import { type AppleWorkout, readAppleWorkout } from "./apple.ts";
import { type PolarSession, readPolarSession } from "./polar.ts";
import type { Listed } from "./reader.ts";
import { writeTcx } from "./write-tcx.ts";

/** One workout in its brand's own form. It is plain data, so that it can be converted on another thread. */
export type RawWorkout = AppleWorkout | PolarSession;

export interface Converted {
  listed: Omit<Listed, "path">;
  /** Null if the workout has only totals. */
  tcx: Uint8Array | null;
}

/** Throws `UnreadableFile`. */
export async function convertWorkout(raw: RawWorkout): Promise<Converted> {
  const { legs, ...listed } = raw.brand === "apple" ? await readAppleWorkout(raw) : readPolarSession(raw);
  return { listed, tcx: writeTcx(legs) };
}

/** Each is in a buffer of its own. */
export function filesOf(raw: RawWorkout): Uint8Array[] {
  return raw.brand === "apple" ? raw.routes : [raw.json];
}
