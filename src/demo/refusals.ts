import { general, refusalsOf } from "../platform/refusal.ts";

export const demoRefusal = refusalsOf({
  peakUnderWay: general("conflict", "A peak is under way. Wait for it to drain."),
  notWearing: general("invalid", "Must be a member of the club whose watch is connected", "athleteId"),
  notLoopback: general("forbidden", "The demo answers only at 127.0.0.1 or localhost."),
});
