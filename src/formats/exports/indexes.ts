import { startBreathing } from "../breathe.ts";
import { LIMITS, limitCount } from "../limits.ts";
import type { Member } from "../members.ts";
import { type Folder, type Refused, refusedFor } from "../unpack.ts";
import { apple } from "./apple.ts";
import type { RawWorkout } from "./convert.ts";
import { fitbit } from "./fitbit.ts";
import { garmin } from "./garmin.ts";
import { googleFit } from "./google-fit.ts";
import { polar } from "./polar.ts";
import { polarNights, polarWeights } from "./polar-nights.ts";
import type { Listed, Nights, Reader, Sampled, Whose } from "./reader.ts";
import { runkeeper } from "./runkeeper.ts";
import { strava } from "./strava.ts";
import { storable } from "./summary.ts";

const READERS: Reader<RawWorkout>[] = [
  strava,
  garmin,
  polar,
  polarNights,
  polarWeights,
  apple,
  runkeeper,
  fitbit,
  googleFit,
];

/** Of all the descriptions together, which are held until their workouts' turn. */
const MOST_CHARACTERS = 20_000_000;

/** All that a folder's indexes list. */
export interface Indexes {
  /** By an index that says which file is whose. `member` is missing if the workout has none here. */
  named: { listed: Listed; member: Member | undefined }[];
  unnamed: Listed[];
  sampled: (Sampled<RawWorkout> & { path: string; member: Member })[];
  nights: Nights[];
  /** What was listed before an index broke off still counts. */
  faults: Refused[];
  /** The indexes, and the files that they name. */
  used: Set<Member>;
}

/** Whether a file that is no workout file may list workouts, going by its name. */
export function mayBeIndex(name: string): boolean {
  return readerOf(name) !== undefined;
}

/** What is left of a workout file's path however it is handed over. */
export function bareName(path: string): string {
  return storable(endingsOf(path).at(-1) ?? "", 100);
}

function readerOf(name: string): Reader<RawWorkout> | undefined {
  const base = partsOf(name).at(-1) ?? "";
  return base.startsWith("._") ? undefined : READERS.find(({ names }) => names.test(base));
}

export async function readIndexes<Item>(folder: Folder<Item>, whose: Whose): Promise<Indexes> {
  const indexes: Indexes = { named: [], unnamed: [], sampled: [], nights: [], faults: [], used: new Set() };
  const { named, unnamed, sampled, used } = indexes;
  const lookUp = finder(folder.members);
  const breathe = startBreathing();
  let characters = 0;
  for (const member of folder.members) {
    await breathe();
    const reader = readerOf(member.name);
    if (!reader) continue;
    const path = folder.pathOf(member);
    const find = (name: string): Member | undefined => lookUp(`${member.name}/../${name}`);
    try {
      for await (const found of reader.read(member, { read: folder.read, find, ...whose })) {
        await breathe();
        used.add(member);
        if ("readings" in found) {
          indexes.nights.push(found);
          continue;
        }
        limitCount(named.length + unnamed.length + sampled.length + 1, LIMITS.listedWorkouts, "workouts");
        if ("load" in found) {
          sampled.push({ ...found, path, member });
          for (const part of found.uses) used.add(part);
          continue;
        }
        const { file, ...row } = found;
        characters += row.summary.description?.length ?? 0;
        limitCount(characters, MOST_CHARACTERS, "characters of descriptions");
        const own = file ? find(file) : undefined;
        const listed = {
          ...row,
          id: storable(row.id, 200),
          path,
          asOf: 0,
          ...(file && !own && { missingFile: bareName(file) }),
        };
        if (own) used.add(own);
        if (file === undefined) unnamed.push(listed);
        else named.push({ listed, member: own });
      }
    } catch (error) {
      used.add(member);
      indexes.faults.push(refusedFor(path, error));
    }
  }

  // An export does not say when it was made, but a newer one lists later workouts.
  const all = [...named.map(({ listed }) => listed), ...unnamed];
  const asOf = all.reduce((latest, { summary }) => Math.max(latest, summary.startTime || 0), 0);
  for (const listed of all) listed.asOf = asOf;
  return indexes;
}

/** A file that is handed over alone has lost its folders, and one that was unpacked may have lost its `.gz`. */
function finder(members: Member[]): (path: string) => Member | undefined {
  let byEnding: Map<string, Member> | undefined;
  return (path) => {
    byEnding ??= new Map(members.flatMap((member) => endingsOf(member.name).map((ending) => [ending, member])));
    return endingsOf(path).flatMap((ending) => byEnding?.get(ending) ?? [])[0];
  };
}

/** The whole path, its last two parts and its last. */
function endingsOf(path: string): string[] {
  const parts = partsOf(path.replace(/\.gz$/i, ""));
  return [parts.join("/"), parts.slice(-2).join("/"), parts.at(-1) ?? ""];
}

function partsOf(path: string): string[] {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === "..") parts.pop();
    else if (part) parts.push(part);
  }
  return parts;
}
