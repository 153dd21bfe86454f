import type { Streams } from "../../vocabulary/workout.ts";

const SLOWEST_MOVING_MPS = 0.3;
/** Some devices move the distance on only every few samples. */
const LONGEST_LAG_S = 10;

/** The time in which the distance grew. A slow step counts for as long as it would have taken at the slowest walk. */
export function movingTime({ timeS, distanceM }: Streams): number | null {
  return (distanceM && Math.round(secondsMoving(timeS, distanceM))) || null;
}

/** Apart, since V8 compiles a long loop before the lines after it have run, and may then bail out at them each time. */
function secondsMoving(timeS: Float64Array, distanceM: Float64Array): number {
  let movingS = 0;
  let reachedM = 0;
  let reachedS = 0;
  let seenS = 0;
  for (let row = 0; row < timeS.length; row++) {
    const metres = distanceM[row] ?? 0;
    const nowS = timeS[row] ?? 0;
    if (metres > reachedM) {
      const sinceS = nowS - reachedS <= LONGEST_LAG_S ? nowS - reachedS : nowS - seenS;
      movingS += Math.min(sinceS, (metres - reachedM) / SLOWEST_MOVING_MPS);
      reachedM = metres;
      reachedS = nowS;
    }
    if (metres >= 0) seenS = nowS;
  }
  return movingS;
}
