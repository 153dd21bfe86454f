import { z } from "zod";
import type { ListNotice, WorkoutNotice } from "../../vocabulary/notice.ts";
import { type Client, onBehalfOf } from "../client.ts";
import { ProviderError } from "../errors.ts";
import type { Fetched } from "../provider.ts";
import type { Session } from "../session.ts";
import { orNull, readReply } from "../wire.ts";
import { activitySchema, isLeg, summaryNotice } from "./notices.ts";

const fileDetail = z.object({ url: z.string() });
const listDetail = fileDetail.extend({ revision: z.unknown() });
const listSchema = z.array(orNull(activitySchema));

/** 410 is a used address. An expired one may get that too, or be unknown, or have its own token refused. */
const GONE = [400, 404, 410];

export async function fetchFile(api: Client, session: Session, { detail, summary }: WorkoutNotice): Promise<Fetched> {
  const { url } = fileDetail.parse(detail);
  const reply = await api(
    onBehalfOf(session, { what: "the activity file", url, headers: { accept: "*/*" }, download: true, expect: GONE }),
  );
  if (!GONE.includes(reply.status)) return { found: "file", originals: [reply.body], summary };

  const gone = "Garmin offers each file once, for 24 hours, and this one is no longer available";
  if (!summary) throw new ProviderError({ kind: "permanent" }, `${gone}.`);
  return { found: "summary", summary, why: `${gone}. Export it from Garmin Connect and upload it to see it in full.` };
}

export async function collectSummaries(api: Client, session: Session, notice: ListNotice): Promise<WorkoutNotice[]> {
  const { url, revision: pinged } = listDetail.parse(notice.detail);
  const revision = pinged === 0 ? 0 : "arrival";
  const reply = await api(onBehalfOf(session, { what: "activity summaries", url }));
  const notices = readReply(listSchema, reply, "Garmin's list of summaries").flatMap(
    (activity) => (activity && !isLeg(activity) && summaryNotice(activity, revision)) || [],
  );
  // They share a revision, so of two edits to one workout the second would be taken for a repeat.
  return [...new Map(notices.map((one) => [one.itemId, one])).values()];
}
