const QUARTER_HOUR_S = 900;

/** Zones run from -12 to +14 hours in quarter hours. A device may read its two clocks a moment apart. */
export function credibleOffset(offsetS: number): number | null {
  const rounded = Math.round(offsetS / QUARTER_HOUR_S) * QUARTER_HOUR_S || 0;
  return Math.abs(offsetS - rounded) <= 60 && rounded >= -12 * 3600 && rounded <= 14 * 3600 ? rounded : null;
}

/** Many libraries write UTC as +00:00, so that says no more than Z about where the athlete was. */
export function offsetIn(time: string): number | null {
  return time.endsWith("Z") ? null : (Date.parse(`${time.slice(0, -6)}Z`) - Date.parse(time)) / 1000 || null;
}
