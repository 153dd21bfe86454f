import type { Instant } from "../../vocabulary/workout.ts";
import { credibleOffset } from "../utc-offset.ts";
import type { FitContents } from "./decode.ts";

const FIT_EPOCH_S = Date.UTC(1989, 11, 31) / 1000;
/** A smaller timestamp counts seconds since the device was switched on. */
const FIRST_REAL_TIME_S = 0x10000000;

export interface FitClock {
  instant: (fitS: number) => Instant;
  /** Converts, in place, times that count `perSecond` units a second. */
  toInstants: (time: Float64Array, perSecond: number) => void;
  utcOffsetS: number | null;
  wallClock: true | undefined;
  warnings: string[];
}

interface Anchor {
  shiftS: number;
  wallClock?: true;
  warnings: string[];
}

export function fitClock(contents: FitContents): FitClock {
  const { messages, records } = contents;
  const firstS = records.time.find((time) => time > 0) ?? messages.session[0]?.start;
  const relative = firstS !== undefined && firstS < FIRST_REAL_TIME_S;
  const anchor: Anchor = relative ? findAnchor(contents, firstS) : { shiftS: 0, warnings: [] };
  const activity = messages.activity.at(-1);
  return {
    instant: (fitS) => instantOf(fitS, anchor.shiftS),
    toInstants: (time, perSecond) => toInstants(time, perSecond, anchor.shiftS),
    utcOffsetS: credibleOffset((activity?.localTime ?? Number.NaN) - (activity?.time ?? 0)),
    wallClock: anchor.wallClock,
    warnings: anchor.warnings,
  };
}

function instantOf(fitS: number, shiftS: number): Instant {
  return (FIT_EPOCH_S + fitS + (fitS < FIRST_REAL_TIME_S ? shiftS : 0)) * 1000;
}

function toInstants(time: Float64Array, perSecond: number, shiftS: number): void {
  for (let row = 0; row < time.length; row++) time[row] = instantOf((time[row] ?? 0) / perSecond, shiftS);
}

/** What to add to a device-relative time, from the best evidence that the file holds. */
function findAnchor({ messages, records }: FitContents, firstS: number): Anchor {
  const isReal = (fitS: number | undefined): fitS is number => fitS !== undefined && fitS >= FIRST_REAL_TIME_S;

  const correlation = messages.clockCorrelation.find(({ time, systemTime }) => isReal(time) && systemTime);
  if (correlation?.systemTime) return { shiftS: correlation.time - correlation.systemTime, warnings: [] };

  // The device learnt the time from GPS while recording.
  const synced = records.time.findIndex(isReal);
  const jumpS = (records.time[synced] ?? Number.NaN) - (records.time[synced - 1] ?? Number.NaN);
  if (jumpS > 0) return { shiftS: jumpS - 1, warnings: [] };

  const activity = messages.activity.at(-1);
  if (activity && activity.time < FIRST_REAL_TIME_S && isReal(activity.localTime)) {
    const warning = "The device knew the local time but not the time zone, so its local time is given as UTC.";
    return { shiftS: activity.localTime - activity.time, wallClock: true, warnings: [warning] };
  }
  const created = messages.fileId[0]?.created;
  if (isReal(created)) {
    return { shiftS: created - firstS, warnings: ["The device had no clock, so the file's creation time was used."] };
  }
  return { shiftS: 0, warnings: ["The device had no clock, so the date is not real."] };
}
