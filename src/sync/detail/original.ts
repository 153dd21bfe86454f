import { Readable } from "node:stream";
import { getActivity } from "../../calendar/activities.ts";
import { recordingsOfActivities } from "../../calendar/stored-recordings.ts";
import { peek } from "../../formats/byte-streams.ts";
import { SNIFF_BYTES, sniff } from "../../formats/sniff.ts";
import type { Platform } from "../../platform/platform.ts";
import { notFound } from "../../platform/refusal.ts";
import { syncRefusal } from "../refusals.ts";

/** The file as its source gave it. Its name holds nothing that a person or a file wrote, so it is safe in a header. */
export async function openOriginal(
  { db, blobs }: Platform,
  activityId: string,
  { recordingId, file }: { recordingId?: string | undefined; file: number },
): Promise<{ name: string; bytes: number; content: Readable }> {
  const activity = await getActivity(db, activityId);
  const withFiles = activity.recordings.filter(({ originals }) => originals.length > 0);
  const id = recordingId ?? (withFiles.find(({ counts }) => counts) ?? withFiles[0])?.id;
  const part = (await recordingsOfActivities(db, [activityId])).find((recording) => recording.id === id)?.parts.file;
  const original = part?.originals[file];
  if (!original) throw notFound("file");

  const stored = await blobs.stream(original.blobKey);
  if (!stored) throw syncRefusal("originalMissing");
  const { head, chunks } = await peek(stored[Symbol.asyncIterator]() as AsyncGenerator<Buffer, void>, SNIFF_BYTES);
  const [kind, format] = [sniff(head), part.workout?.format ?? (original.fromApp ? "json" : "bin")];
  const extension = kind === "gzip" ? `${format}.gz` : (kind ?? format);
  const content = Readable.from(chunks, { objectMode: false }).once("close", () => stored.destroy());
  return { name: `${activity.localDate}-${activity.sport}.${extension}`, bytes: original.bytes, content };
}
