import { lockAthlete } from "../../athletes/athletes.ts";
import { type FilePart, type Original, recordingIdOf } from "../../calendar/recording.ts";
import { recordingsWhere } from "../../calendar/stored-recordings.ts";
import { READING_VERSION } from "../../calendar/versions.ts";
import { type AppWorkout, bytesOf, hasDetail, summaryOf } from "../../formats/app/workout.ts";
import { UnreadableFile } from "../../formats/errors.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import { cancelJobs } from "../../jobs/queries.ts";
import { chunks } from "../../platform/batch.ts";
import { HOUR } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import { Refusal } from "../../platform/refusal.ts";
import { type ArchivedFile, originalsPrefix, sha256Of } from "../archive.ts";
import { decode } from "../decoding/decode.ts";
import { syncRefusal } from "../refusals.ts";
import { checkAppSource, checkWorkout } from "./check.ts";
import { type Arrival, commitArrivals, commitDeletions, type Delivery, holdsBody, type Stored } from "./commit.ts";
import { DISCARD_VERSIONS } from "./discard.ts";

/** In one transaction. Few enough that today's workout never waits long for the athlete's lock. */
const AT_ONCE = 50;

type Sent = Map<string, AppWorkout>;
type Unarchived = Arrival & ArchivedFile;

/**
 * Stores an app's own workouts under its ids for them, and resolves once they are durable and on the calendar. One
 * that breaks a rule gets its refusal as its result, and holds up no other.
 */
export async function putWorkouts(
  deps: Platform,
  delivery: Delivery,
  sent: Sent,
): Promise<Map<string, Stored | Refusal>> {
  checkAppSource(delivery.source);
  const results = new Map<string, Stored | Refusal>();
  for (const some of chunks([...sent], AT_ONCE)) {
    const ids = some.map(([itemId]) => recordingIdOf(delivery.athleteId, delivery.source, itemId));
    const held = await recordingsWhere(deps.db, (eb) => eb("id", "in", ids));
    const news: Unarchived[] = [];
    for (const [itemId, workout] of some) {
      const content = bytesOf(workout);
      const sha256 = await sha256Of(content);
      const same = held.find((recording) => recording.itemId === itemId && holdsBody(recording, sha256));
      if (same) {
        results.set(itemId, { result: "unchanged", activityId: same.activityId });
        continue;
      }
      const blobKey = originalsPrefix(delivery.athleteId, delivery.source) + deps.newId();
      const original: Original = { blobKey, sha256, bytes: content.length, fromApp: true };
      try {
        news.push({ itemId, original, content, file: await read(deps, delivery, workout, { original, content }) });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        results.set(itemId, error);
      }
    }
    if (news.length > 0) for (const [itemId, stored] of await store(deps, delivery, news)) results.set(itemId, stored);
  }
  return results;
}

/** Returns the ids of those that were there. An unknown id is no fault: a phone cannot know what has reached us. */
export async function deleteWorkouts(deps: Platform, delivery: Delivery, itemIds: string[]): Promise<Set<string>> {
  checkAppSource(delivery.source);
  const gone: string[] = [];
  for (const some of chunks(itemIds, AT_ONCE)) {
    gone.push(...(await deps.db.transact((tx) => commitDeletions(deps, tx, delivery, some))));
  }
  return new Set(gone);
}

/** The caller still has the body and is told of any fault, so unlike a download it is read before it is archived. */
async function read(deps: Platform, { source }: Delivery, sent: AppWorkout, body: ArchivedFile): Promise<FilePart> {
  const summary = summaryOf(sent);
  checkWorkout(deps, sent, summary);
  const part = {
    originals: [body.original],
    workout: null,
    summary,
    missing: null,
    statedLoad: sent.load ?? undefined,
  };
  if (!hasDetail(sent)) return part;
  const workout = await decode(deps, "digest", { source, files: [body] }).catch((error: unknown) => {
    throw error instanceof UnreadableFile ? syncRefusal("unreadableSamples", { why: error.message }) : error;
  });
  return { ...part, workout, readBy: READING_VERSION };
}

/** The job that is written first clears the archive if the commit never comes, and the commit takes it back. */
async function store(deps: Platform, delivery: Delivery, news: Unarchived[]): Promise<Map<string, Stored>> {
  const { athleteId, source } = delivery;
  const versions = news.map(({ itemId, original: { blobKey } }) => ({ itemId, blobKey }));
  const place = { athleteId, lane: "bulk", key: deps.newId(), notBefore: deps.clock.now() + HOUR } as const;
  await deps.db.transact(async (tx) => {
    await lockAthlete(tx, athleteId);
    await enqueue(deps, tx, [DISCARD_VERSIONS.job({ athleteId, source, versions }, place)]);
  });
  await Promise.all(news.map(({ original, content }) => deps.blobs.put(original.blobKey, content)));
  return deps.db.transact(async (tx) => {
    const results = await commitArrivals(deps, tx, delivery, news);
    await cancelJobs(tx, { groups: [athleteId], lanes: ["bulk"], key: place.key });
    return results;
  });
}
