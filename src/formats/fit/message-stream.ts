import { type Definition, definitionEnd, type MessageReader, readDefinition } from "./definition.ts";
import { FIELD_DESCRIPTION, RECORD, TIMESTAMP_FIELD } from "./profile.ts";
import { addRun, type Batch, type RecordIndex } from "./records.ts";

const COMPRESSED_TIME = 0x80;
const DEFINITION = 0x40;
const LOCAL_NUMBER = 0x0f;
const NO_TIME = 0xffffffff;

/** How far ahead of the last good timestamp a record may lie and still be trusted as the place to resume. */
const RESUME_WITHIN_S = 3600;
const MOST_KNOWN_LAYOUTS = 1000;

interface Layout {
  message: number;
  size: number;
  littleEndian: boolean;
  /** -1 if the message has no timestamp. */
  timeOffset: number;
  /** Records join a batch. Any other message that we use is read at once. */
  reader: Batch | MessageReader | null;
}

/** The time of the message at `at`, which is the `latest` one unless it has its own. */
function timeOf(view: DataView, at: number, header: number, layout: Layout, latest: number): number {
  // The header holds the low five bits of the time, which wrap every 32 seconds.
  if (header >= COMPRESSED_TIME) return latest + ((header - latest) & 0x1f);
  if (layout.timeOffset < 0) return latest;
  const time = view.getUint32(at + 1 + layout.timeOffset, layout.littleEndian);
  return time === NO_TIME ? latest : time;
}

// A definition has at least five bytes. These two read it by words, the last of which may overlap the one before.

function hashOf(view: DataView, from: number, to: number): number {
  let hash = view.getInt32(to - 4, true) + to - from;
  for (let at = from; at + 4 < to; at += 4)
    hash = Math.imul(hash ^ (hash >>> 15), 0x01000193) ^ view.getInt32(at, true);
  return hash | 0;
}

/** Whether the bytes from `from` to `to` are also at `earlier`. */
function repeats(view: DataView, earlier: number, from: number, to: number): boolean {
  const back = from - earlier;
  for (let at = from; at + 4 < to; at += 4)
    if (view.getInt32(at, true) !== view.getInt32(at - back, true)) return false;
  return view.getInt32(to - 4, true) === view.getInt32(to - 4 - back, true);
}

/** Walks the messages of one FIT file, between its header and its checksum, a stretch at a time. */
export class MessageStream {
  /** Some bytes were no message, or the last message was incomplete. */
  broken = false;
  at: number;
  private lost = false;
  private time = Number.NaN;
  private readonly layouts = new Array<Layout | undefined>(16).fill(undefined);
  /** By the hash of a definition's bytes. Some devices swap between a few definitions with nearly every record. */
  private readonly known = new Map<number, { at: number; layout: Layout }>();
  private readonly view: DataView;
  private readonly records: RecordIndex;
  private readonly end: number;
  private readonly readerFor: (definition: Definition) => Batch | MessageReader | null;

  constructor(records: RecordIndex, start: number, end: number, readerFor: MessageStream["readerFor"]) {
    const { view } = records;
    this.view = view;
    this.records = records;
    this.at = start;
    this.end = end;
    this.readerFor = readerFor;
  }

  advance(bytes: number): void {
    const stop = Math.min(this.at + bytes, this.end);
    while (this.at < stop) {
      if (this.lost) this.seekRecord(stop);
      else if (!this.readMessage(stop)) {
        this.broken = this.lost = true;
        this.at++;
      }
    }
  }

  private readMessage(stop: number): boolean {
    const header = this.view.getUint8(this.at);
    const body = this.at + 1;
    const compressed = header >= COMPRESSED_TIME;
    if (!compressed && header & DEFINITION) return this.define(header);

    const layout = this.layouts[compressed ? (header >> 5) & 3 : header & LOCAL_NUMBER];
    if (!layout || body + layout.size > this.end) return false;
    const { reader } = layout;
    if (reader && typeof reader !== "function") {
      this.readRun(header, layout, reader, stop);
      return true;
    }
    this.time = timeOf(this.view, this.at, header, layout, this.time);
    reader?.(body, this.time);
    // A description gives new meaning to the definitions that follow it.
    if (layout.message === FIELD_DESCRIPTION) this.known.clear();
    this.at = body + layout.size;
    return true;
  }

  /** Takes this record and all that follow it under the same header. */
  private readRun(header: number, layout: Layout, batch: Batch, stop: number): void {
    const { view, records } = this;
    const lastStart = Math.min(stop, this.end - layout.size) - 1;
    const { table } = records;
    const row = table.length;
    const { stride } = batch;
    let { at, time } = this;
    do {
      time = timeOf(view, at, header, layout, time);
      table.addRow(time);
      at += stride;
    } while (at <= lastStart && view.getUint8(at) === header);
    addRun(records, batch, row, this.at + 1);
    this.at = at;
    this.time = time;
  }

  private define(header: number): boolean {
    const end = definitionEnd(this.view, this.at, this.end);
    if (end === null) return false;
    const key = hashOf(this.view, this.at + 1, end);
    const known = this.known.get(key);
    let layout = known && repeats(this.view, known.at, this.at + 1, end) ? known.layout : undefined;
    if (!layout) {
      const definition = readDefinition(this.view, this.at, end);
      const { message, size, littleEndian, fields } = definition;
      const timeOffset = fields.find((field) => field.number === TIMESTAMP_FIELD && field.size === 4)?.offset ?? -1;
      layout = { message, size, littleEndian, timeOffset, reader: this.readerFor(definition) };
      if (this.known.size < MOST_KNOWN_LAYOUTS) this.known.set(key, { at: this.at + 1, layout });
    }
    this.layouts[header & LOCAL_NUMBER] = layout;
    this.at = end;
    return true;
  }

  /** FIT has no sync marks, but a record's header followed by a timestamp just after the last is as good as one. */
  private seekRecord(stop: number): void {
    for (; this.at < stop; this.at++) {
      const header = this.view.getUint8(this.at);
      const layout = header <= LOCAL_NUMBER ? this.layouts[header] : undefined;
      if (layout?.message !== RECORD || layout.timeOffset < 0 || this.at + layout.size >= this.end) continue;
      const ahead = this.view.getUint32(this.at + 1 + layout.timeOffset, layout.littleEndian) - this.time;
      if (ahead >= 0 && ahead <= RESUME_WITHIN_S) {
        this.lost = false;
        return;
      }
    }
  }
}
