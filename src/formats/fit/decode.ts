import type { Warning } from "../../vocabulary/warnings.ts";
import type { Breathe } from "../breathe.ts";
import { inOrder, type Samples } from "../samples.ts";
import { isFitHeader } from "../sniff.ts";
import { crc16 } from "./crc.ts";
import type { Definition, MessageReader } from "./definition.ts";
import { withGuides } from "./followed.ts";
import { heartBeatReader, noHeartBeats } from "./heart-beats.ts";
import { MessageStream } from "./message-stream.ts";
import { HEART_BEATS, type Messages, noMessages, RECORD, summaryReader } from "./profile.ts";
import { addOnDistance, type Descriptions, developerKey, routesOf } from "./record-fields.ts";
import { addBatch, type Batch, noRecords, readRecords } from "./records.ts";

const STRETCH_BYTES = 64 * 1024;
const CRC_BYTES = 2;

export interface FitContents {
  messages: Messages;
  /** Our references for the Suunto guides that were followed. */
  guides: string[];
  /** As written: in any order, and in seconds on the file's own clock. */
  records: Samples;
  /** In order, and in milliseconds on that clock. */
  heartBeats: Samples;
  /** What is wrong with the bytes, for a person to read. */
  damage: Warning | null;
}

/** Decodes a FIT file and any that are chained behind it, as far as the bytes allow. */
export async function decodeFit(bytes: Uint8Array, breathe: Breathe): Promise<FitContents> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const messages = noMessages();
  const index = noRecords(view);
  const beats = noHeartBeats();
  const guides: string[] = [];
  const descriptions: Descriptions = new Map();

  const readerFor = (definition: Definition): Batch | MessageReader | null => {
    if (definition.message === HEART_BEATS) return heartBeatReader(view, definition, beats);
    for (const description of messages.fieldDescription.splice(0)) {
      descriptions.set(developerKey(description.app ?? 0, description.field ?? 0), description);
    }
    if (definition.message !== RECORD) {
      const reader = summaryReader(view, definition, messages, addOnDistance(definition, descriptions));
      return withGuides(reader, view, definition, descriptions, guides);
    }
    return addBatch(index, definition, routesOf(definition, descriptions));
  };

  let damage: Warning | null = null;
  for (let start = 0; isFitHeader(bytes, start); ) {
    const body = start + view.getUint8(start);
    const declaredEnd = body + view.getUint32(start + 4, true);
    // A device fills in the size last, so a recording that was never finished says 0.
    const unfinished = declaredEnd === body && !isFitHeader(bytes, body + CRC_BYTES);
    const cut = unfinished || declaredEnd + CRC_BYTES > bytes.length;
    const end = unfinished ? bytes.length : Math.min(declaredEnd, bytes.length);

    const stream = new MessageStream(index, body, end, readerFor);
    let crc = crc16(view, start, Math.min(body, end), 0);
    do {
      const from = stream.at;
      stream.advance(STRETCH_BYTES);
      crc = crc16(view, from, stream.at, crc);
      await breathe();
    } while (stream.at < end);

    // Some apps leave the checksum at 0 instead of computing it. One that gave its header a checksum is not among them.
    const maySkipIt = body < start + 14 || body > bytes.length || view.getUint16(start + 12, true) === 0;
    if (cut) damage ??= "The file is cut short.";
    else if (stream.broken) damage ??= "Part of the file is corrupt and was skipped.";
    else if (![crc, maySkipIt ? 0 : crc].includes(view.getUint16(end, true)))
      damage ??= "The file's checksum does not match.";
    start = end + CRC_BYTES;
  }
  return {
    messages,
    guides,
    records: await readRecords(index, breathe),
    heartBeats: await inOrder(beats.table.samples(), breathe),
    damage,
  };
}
