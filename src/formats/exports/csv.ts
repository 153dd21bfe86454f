import { parse } from "csv-parse";
import { startBreathing } from "../breathe.ts";
import { type Chunks, peek } from "../byte-streams.ts";
import { UnreadableFile } from "../errors.ts";

const LONGEST_ROW = 256 * 1024;
/** The parser makes an error for each row with other columns than the first, which costs far more than a short row. */
const ODD_ROWS = { free: 1000, leastBytesEach: 32 };

/** Each row that holds anything. A spreadsheet may have saved the file again, with its own separator. */
export async function* csvRows(source: Chunks): AsyncGenerator<string[]> {
  const { head, chunks } = await peek(withinRowLimit(source), 1024);
  const counted = [",", ";", "\t"].map((mark) => ({ mark, count: head.toString("latin1", 0, 200).split(mark).length }));
  const rows: string[][] = [];
  const parser = parse({
    delimiter: counted.reduce((a, b) => (b.count > a.count ? b : a)).mark,
    record_delimiter: ["\r\n", "\n", "\r"],
    bom: true,
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
    max_record_size: LONGEST_ROW,
    // Read as a stream, the parser would drop the rows that it still held when it met a fault.
    on_record: (cells: string[]) => void rows.push(cells.map((cell) => cell.trim())),
  }).on("error", () => {});
  const breathe = startBreathing();

  async function* rowsAfter(feed: (done: (fault?: Error | null) => void) => void): AsyncGenerator<string[]> {
    const fault = await new Promise(feed);
    yield* rows.splice(0);
    await breathe();
    if (fault) throw new UnreadableFile("corrupt", `The CSV is malformed or cut short at line ${parser.info.lines}.`);
    const { invalid_field_length: odd, bytes } = parser.info;
    if (odd > ODD_ROWS.free + bytes / ODD_ROWS.leastBytesEach) {
      throw new UnreadableFile("corrupt", "The CSV has over a thousand short lines that lack its columns.");
    }
  }
  try {
    for await (const chunk of chunks) yield* rowsAfter((done) => parser.write(chunk, done));
    yield* rowsAfter((done) => parser.end(done));
  } finally {
    await source.return();
  }
}

/** The parser's own limit does not count empty cells, of which a line could hold millions. */
async function* withinRowLimit(source: Chunks): Chunks {
  let lineBytes = 0;
  for await (const chunk of source) {
    lineBytes = chunk.includes("\n") || chunk.includes("\r") ? 0 : lineBytes + chunk.length;
    if (lineBytes > LONGEST_ROW) throw new UnreadableFile("too-large", "The CSV has a line of more than 256 KiB.");
    yield chunk;
  }
}

/** A header's cell, in lower case and without the HTML that Strava leaves in some. */
export function headingOf(cell: string): string {
  return cell
    .normalize("NFKC")
    .replace(/<[^<>]*>/g, "")
    .replace(/[\s_]+/g, " ")
    .trim()
    .toLowerCase();
}

/** With either mark for the decimals, or NaN. `whole` says that a mark before three digits parts the thousands. */
export function numberIn(cell: string | undefined, { whole = false } = {}): number {
  const digits = (cell ?? "").normalize("NFKC").replace(/[\s'’]/g, "");
  const grouped = /^[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*([.,]\d+)?$/.exec(digits);
  const plain = grouped?.[1] && (whole || grouped[2]) ? digits.replaceAll(grouped[1], "") : digits;
  return plain === "" ? Number.NaN : Number(plain.replace(",", "."));
}
