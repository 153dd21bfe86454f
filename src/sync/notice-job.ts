import type { Original, Parts } from "../calendar/recording.ts";
import { connectionGroupOf, type Recipient } from "../connections/connections.ts";
import { WORKOUT_NEWS } from "../connections/jobs.ts";
import { placeOfNights } from "../connections/nights.ts";
import { type Job, jobKind, type NewJob } from "../jobs/job.ts";
import { MINUTE } from "../platform/clock.ts";
import { idOf } from "../platform/ids.ts";
import { type NightNotice, type Notice, type Origin, startOf, type WorkoutNotice } from "../vocabulary/notice.ts";

/** "This source has news for this athlete." Webhooks, history, reconciliation and uploads all send one. */
export interface Envelope<Said extends Notice = Notice> {
  athleteId: string;
  source: string;
  origin: Origin;
  notice: Said;
  /** A webhook told of it. Even if it is history, it is not held back for live work: its download may expire. */
  announced?: true;
  /** Set by an import, which has had to read the workout to know it for one. Its file is in the archive already. */
  parts?: Parts;
  /** A file that is in the archive, and still to be read. Only jobs that 0.1.0 queued have one. */
  archived?: Original;
  /** A download that cannot be repeated and could not be archived, in base64. */
  unarchived?: string;
}

export type SyncJob = Job<Envelope<WorkoutNotice>>;

export const SYNC_WORKOUT = jobKind<Envelope<WorkoutNotice>>(WORKOUT_NEWS.name, { deadlineMs: 10 * MINUTE });
export const SYNC_NIGHT = jobKind<Envelope<NightNotice>>("sync-night");
export const FOLLOW_UP = jobKind<Envelope<FollowUp>>("follow-up");

/** News of an account, or of more notices to collect. */
export type FollowUp = Extract<Notice, { about: "account" | "list" }>;

/** Ends every switch on a notice's kind, so that a new kind does not compile until each has a case for it. */
export function unknownNotice(notice: never): never {
  throw new Error(`This version does not know notices about "${(notice as Notice).about}".`);
}

export type Numbered = WorkoutNotice & { revision: number | "current" };

/** Above any count of microseconds, by which stored revisions may have been numbered. */
const FIRST_ARRIVAL = 2 ** 52;

/** Job ids rise in the order of arrival, in every process and whatever the clock says. */
export function numbered(notice: WorkoutNotice, { id }: Job<unknown>): Numbered {
  return { ...notice, revision: notice.revision === "arrival" ? FIRST_ARRIVAL + id : notice.revision };
}

export function noticeJob(envelope: Envelope): NewJob {
  const { athleteId, source, origin, notice } = envelope;
  const lane = origin === "live" ? "live" : "bulk";
  switch (notice.about) {
    case "workout": {
      const queueKey = typeof notice.revision === "number" ? idOf(athleteId, source, lane, notice) : undefined;
      const item = { source, itemId: notice.itemId };
      return SYNC_WORKOUT.job({ ...envelope, notice }, { athleteId, lane, item, queueKey });
    }
    case "night":
      return SYNC_NIGHT.job({ ...envelope, notice }, placeOfNights(envelope));
    case "account":
    case "list":
      return FOLLOW_UP.job({ ...envelope, notice }, { athleteId, lane, group: connectionGroupOf(envelope) });
    default:
      return unknownNotice(notice);
  }
}

/** History can arrive by webhook with no mark on it: it is what began before the connection did. */
export function webhookJob({ athleteId, provider, connectedAt }: Recipient, notice: Notice): NewJob {
  const origin = (startOf(notice) ?? connectedAt) < connectedAt ? "history" : "live";
  return noticeJob({ athleteId, source: provider, origin, notice, announced: true });
}
