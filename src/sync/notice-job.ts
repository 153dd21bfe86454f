import type { Original } from "../calendar/recording.ts";
import { connectionGroupOf, type Recipient } from "../connections/connections.ts";
import { jobKind, type NewJob } from "../jobs/job.ts";
import { idOf } from "../platform/ids.ts";
import { type Notice, type Origin, startOf, type WorkoutNotice } from "../vocabulary/notice.ts";

/** "This source has news for this athlete." Webhooks, history, reconciliation and uploads all send one. */
export interface Envelope<Said extends Notice = Notice> {
  athleteId: string;
  source: string;
  origin: Origin;
  notice: Said;
  /** A webhook told of it. Even if it is history, it is not held back for live work: its download may expire. */
  announced?: true;
  /** Set when the file was handed to us, and so is in the archive already. */
  archived?: Original;
}

export const SYNC_WORKOUT = jobKind<Envelope<WorkoutNotice>>("sync");
/** News of an account, or of more notices to collect. */
export const FOLLOW_UP = jobKind<Envelope>("follow-up");

export function subjectOf(source: string, itemId: string): string {
  return `${source}:${itemId}`;
}

export function noticeJob(envelope: Envelope): NewJob {
  const { athleteId, source, origin, notice } = envelope;
  const lane = origin === "live" ? "live" : "bulk";
  if (notice.about !== "workout")
    return FOLLOW_UP.job(envelope, { athleteId, lane, group: connectionGroupOf(envelope) });
  return SYNC_WORKOUT.job(
    { ...envelope, notice },
    {
      athleteId,
      lane,
      subject: subjectOf(source, notice.itemId),
      queueKey: notice.revision === "current" ? undefined : idOf(athleteId, source, lane, notice),
    },
  );
}

/** History can arrive by webhook with no mark on it: it is what began before the connection did. */
export function webhookJob({ athleteId, provider, connectedAt }: Recipient, notice: Notice): NewJob {
  const origin = (startOf(notice) ?? connectedAt) < connectedAt ? "history" : "live";
  return noticeJob({ athleteId, source: provider, origin, notice, announced: true });
}
