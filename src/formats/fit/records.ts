import type { Breathe } from "../breathe.ts";
import { LIMITS, limitCount } from "../limits.ts";
import { columnOf, type Samples, SampleTable } from "../samples.ts";
import { type Definition, type Field, INTEGERS, type IntegerType, readNumber } from "./definition.ts";
import type { Route } from "./record-fields.ts";

/** Few enough records to stay in the processor's cache from one field to the next. */
const BLOCK_ROWS = 1024;
/** Few devices write less for each sample, so the table of times seldom has to grow. */
const SMALL_RECORD_BYTES = 20;
const PACKED_SPEED_AND_DISTANCE = 8;

/**
 * Records are decoded in two steps. The walk through the file only notes their times and where they lie. Then every
 * column is made once, at its exact size, and filled by loops that read one field of one type.
 */
export interface RecordIndex {
  view: DataView;
  /** Its times are FIT seconds, since the file's clock is known only at the end. */
  table: SampleTable;
  batches: Batch[];
  /** The running total behind compressed distances, in sixteenths of a metre. */
  packedDistance: number;
}

/** The records that share one definition. */
export interface Batch {
  routes: Route[];
  littleEndian: boolean;
  /** The bytes from one record of a run to the next. */
  stride: number;
  packed: Field | undefined;
  blocks: { runs: Runs; rows: number }[];
}

/**
 * Records that follow each other with nothing between, as three numbers for each run: the first one's row, where it
 * lies, and how many there are. Many devices write something else after every record, so objects would cost too much.
 */
type Runs = number[];

export function noRecords(view: DataView): RecordIndex {
  const table = new SampleTable(Math.ceil(view.byteLength / SMALL_RECORD_BYTES));
  return { view, table, batches: [], packedDistance: 0 };
}

export function addBatch(index: RecordIndex, { fields, littleEndian, size }: Definition, routes: Route[]): Batch {
  const packed = fields.find((field) => field.number === PACKED_SPEED_AND_DISTANCE && field.size === 3);
  const batch = { routes, littleEndian, stride: size + 1, packed, blocks: [] };
  limitCount(index.batches.push(batch), LIMITS.summaries, "kinds of record");
  return batch;
}

/** Adds the table's rows from `row` on, the first of which lies at `at`. */
export function addRun(index: RecordIndex, { blocks, packed, stride }: Batch, row: number, at: number): void {
  const count = index.table.length - row;
  const block = blocks.length > 0 ? blocks[blocks.length - 1] : undefined;
  if (block && block.rows < BLOCK_ROWS) {
    block.runs.push(row, at, count);
    block.rows += count;
  } else {
    blocks.push({ runs: [row, at, count], rows: count });
  }
  if (!packed) return;
  for (let i = 0; i < count; i++) unpackSpeedAndDistance(index, at + i * stride + packed.offset, row + i);
}

export async function readRecords({ view, table, batches }: RecordIndex, breathe: Breathe): Promise<Samples> {
  const samples = table.samples();
  for (const batch of batches) {
    for (const { runs } of batch.blocks) {
      for (const route of batch.routes) {
        const column = columnOf(samples, route.name);
        const integer = INTEGERS[route.type];
        if (integer) fillIntegers(column, view, runs, batch, route, integer);
        else fillNumbers(column, view, runs, batch, route);
      }
      await breathe();
    }
  }
  return samples;
}

function fillNumbers(column: Float64Array, view: DataView, runs: Runs, batch: Batch, route: Route): void {
  for (let run = 0; run < runs.length; run += 3) {
    const row = runs[run] ?? 0;
    const at = runs[run + 1] ?? 0;
    const count = runs[run + 2] ?? 0;
    for (let i = 0; i < count; i++) {
      const raw = readNumber(view, at + i * batch.stride + route.offset, route.type, batch.littleEndian);
      if (!Number.isNaN(raw)) column[row + i] = raw / route.scale - route.shift;
    }
  }
}

/**
 * Does the same in half the time, for the types that nearly all fields have. Every width is read alike, from the four
 * bytes that end where the field does: at least the file's header comes before it, whereas nothing need follow.
 */
function fillIntegers(
  column: Float64Array,
  view: DataView,
  runs: Runs,
  { stride, littleEndian }: Batch,
  { offset, scale, shift }: Route,
  { bytes, signed, invalid }: IntegerType,
): void {
  const spareBits = 32 - 8 * bytes;
  const bitsAbove = littleEndian ? 0 : spareBits;
  const invalidBits = invalid | 0;
  // Dividing takes longer than all the rest.
  const asIs = scale === 1 && shift === 0;
  for (let run = 0; run < runs.length; run += 3) {
    const first = runs[run] ?? 0;
    const end = first + (runs[run + 2] ?? 0);
    for (let row = first, at = (runs[run + 1] ?? 0) + offset + bytes - 4; row < end; row++, at += stride) {
      const word = view.getInt32(at, littleEndian) << bitsAbove;
      const raw = signed ? word >> spareBits : word >>> spareBits;
      if ((raw | 0) !== invalidBits) column[row] = asIs ? raw : raw / scale - shift;
    }
  }
}

/** Twelve bits of speed, then the low twelve bits of the distance, which wrap every 256 metres. */
function unpackSpeedAndDistance(index: RecordIndex, at: number, row: number): void {
  const bits = index.view.getUint16(at, true) | (index.view.getUint8(at + 2) << 16);
  if (bits === 0xffffff) return;
  index.packedDistance += ((bits >>> 12) - index.packedDistance) & 0xfff;
  index.table.column("speedMps").values[row] = (bits & 0xfff) / 100;
  index.table.column("distanceM").values[row] = index.packedDistance / 16;
}
