import { UnreadableFile } from "../errors.ts";
import type { Member } from "../members.ts";

/** Exports whose workouts Lapwing cannot read, by the name of a file that each holds. */
const UNREAD: [brand: string, names: RegExp][] = [
  ["Samsung Health", /(^|\/)com\.samsung\.s?health\.[^/]*\.csv$/],
  ["Zepp", /(^|\/)SPORT_\d+\.csv$/],
  ["Mi Fitness", /_MiFitness_[^/]*\.csv$/],
  ["Huawei Health", /(^|\/)motion path detail data[^/]*\.json$/i],
  ["WHOOP", /(^|\/)physiological_cycles\.csv$/],
  ["Withings", /(^|\/)aggregates_steps\.csv$/],
  ["Health Connect", /(^|\/)health_connect_export\.db$/],
];

/** Names that show an account's export, whether or not it lists any workout. */
const OF_AN_ACCOUNT = /(^|\/)(apple_health_export\/|DI_CONNECT\/|Takeout\/|MyFitbitData\/|account-data-\d)/;

export const WHAT_IS_READ =
  "Lapwing reads FIT, TCX and GPX files, and the exports of Strava, Garmin, Polar, Apple Health, Runkeeper, Fitbit and Google Fit.";

export function unreadBrandOf(members: Member[]): string | undefined {
  return UNREAD.find(([, names]) => members.some(({ name }) => names.test(name)))?.[0];
}

export function isOfAnAccount(members: Member[]): boolean {
  return members.some(({ name }) => OF_AN_ACCOUNT.test(name));
}

export function unknownExport(brand: string | undefined): UnreadableFile {
  const what = brand
    ? `This is an export from ${brand}, whose own files cannot be read.`
    : "It holds no workout that can be read. It may be an export of another kind.";
  return new UnreadableFile("unknown-export", `${what} ${WHAT_IS_READ}`);
}
