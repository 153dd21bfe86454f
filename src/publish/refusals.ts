import { general, refusalsOf } from "../platform/refusal.ts";

export const publishRefusal = refusalsOf({
  zwoOnlyRides: general("invalid", "Only a ride can be a .zwo file. Use fit", "format"),
  zwoNeedsFtp: general("conflict", "A .zwo file holds power as a share of FTP. Enter the athlete's FTP, or use fit."),
});
