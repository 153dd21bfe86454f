const NAMES: Record<string, string> = {
  coros: "COROS",
  intervals: "Intervals.icu",
  "garmin-personal": "Garmin Connect",
};

/** A brand as its owner writes it. */
export function providerName(provider: string): string {
  return NAMES[provider] ?? provider.charAt(0).toUpperCase() + provider.slice(1);
}
