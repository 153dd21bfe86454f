/** BENCH_SCALE=0.1 does a tenth of the work: enough to try a change or to profile, and too little for a figure. */
export const SCALE = Number(process.env.BENCH_SCALE ?? 1);
if (!(SCALE > 0)) throw new Error("BENCH_SCALE must be a number above 0, such as 0.1.");

export function scaled(count: number): number {
  return Math.ceil(count * SCALE);
}
