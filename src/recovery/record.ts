import { type Athlete, lockAthlete } from "../athletes/athletes.ts";
import { LocalDate } from "../athletes/local-time.ts";
import type { Tx } from "../platform/db/database.ts";
import { isIn, prepared, preparedInsert, preparedWrite } from "../platform/db/prepared.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import { idOf } from "../platform/ids.ts";
import type { Platform } from "../platform/platform.ts";
import type { DateRange } from "../training/dates.ts";
import type { Cause } from "../vocabulary/notice.ts";
import { EXPORT_RANK, isPossible, type Measure, type Method, type Reading } from "../vocabulary/recovery.ts";
import { announceNights } from "./announce.ts";
import { rangeOf } from "./night.ts";
import { isBeatenForGood, standing, type Version } from "./versions.ts";

export interface Delivery {
  athleteId: string;
  source: string;
  /** Any whose value is not possible, such as 0, is passed over. */
  readings: Reading[];
  /**
   * `pushed`: versions that may come late, twice or out of order, and so join those that are stored. `current`: the
   * source's state now, which replaces what it has said of the same measures on the same days.
   */
  mode: "pushed" | "current";
  /** With `current`: what the source was asked for. Whatever of this is not among the readings is removed, unless it came from an export. */
  covers?: (DateRange & { measures: readonly Measure[] }) | undefined;
  cause: Cause;
  /** The athlete is entering this now. Nothing else fills a day that they have erased: sources send their copies again. */
  byAthlete?: boolean;
}

type Row = Tables["readings"] & { measure: Measure; method: Method };

const readRows = prepared((db, { athleteId, from, to }: { athleteId: string } & DateRange) =>
  db
    .selectFrom("readings")
    .selectAll()
    .where("athleteId", "=", athleteId)
    .where("date", ">=", from)
    .where("date", "<=", to)
    .$narrowType<{ measure: Measure; method: Method }>(),
);

const insertRows = preparedInsert("readings");

const deleteRows = preparedWrite((db, own: { athleteId: string; source: string; dates: string[] }) =>
  db
    .deleteFrom("readings")
    .where("athleteId", "=", own.athleteId)
    .where(isIn(db, "date", own.dates))
    .where("source", "=", own.source),
);

/**
 * The one way in for readings. It is safe to repeat. With recovery off it stores nothing and returns `off`, and
 * otherwise the dates that are now shown differently, each of which has had its event.
 */
export async function recordReadings(deps: Platform, tx: Tx, delivery: Delivery): Promise<string[] | "off"> {
  const athlete = await lockAthlete(tx, delivery.athleteId);
  if (athlete.recovery === "off") return "off";
  const readings = delivery.readings.filter(({ date }) => delivery.byAthlete || date > athlete.nightsErasedTo);
  // An export reaches further back than a connection, whose silence on a day is then no word against it.
  return revise(deps, tx, athlete, { ...delivery, readings }, (row) => versionOf(row).rank[0] === EXPORT_RANK);
}

/** Removes what a source has said, which needs no consent. */
export async function removeReadings(
  deps: Platform,
  tx: Tx,
  removal: Pick<Delivery, "athleteId" | "source" | "covers" | "cause">,
): Promise<void> {
  await revise(
    deps,
    tx,
    await lockAthlete(tx, removal.athleteId),
    { ...removal, readings: [], mode: "current" },
    () => false,
  );
}

async function revise(
  deps: Platform,
  tx: Tx,
  athlete: Athlete,
  delivery: Delivery,
  isSpared: (row: Row) => boolean,
): Promise<string[]> {
  const { athleteId, source, mode, covers, cause } = delivery;
  const readings = delivery.readings.filter((one) => isPossible(one) && LocalDate.safeParse(one.date).success);
  if (readings.length === 0 && !covers) return [];
  const dates = rangeOf([...readings.map(({ date }) => date), ...(covers ? [covers.from, covers.to] : [])]);
  const stored = await readRows(tx, { athleteId, ...dates });
  const own = stored.filter((row) => row.source === source);

  const sent = new Set(readings.map(slotOf));
  const isCovered = ({ date, measure }: Row): boolean =>
    covers !== undefined && date >= covers.from && date <= covers.to && covers.measures.includes(measure);
  const kept =
    mode === "pushed" ? own : own.filter((row) => !sent.has(slotOf(row)) && (!isCovered(row) || isSpared(row)));
  const rows = joined(kept, readings, { athleteId, source });

  const rewritten = datesThatDiffer(own, rows);
  if (rewritten.size === 0) return [];
  await deleteRows({ athleteId, source, dates: [...rewritten] }).on(tx);
  await insertRows(rows.filter(({ date }) => rewritten.has(date))).on(tx);
  const before = stored.filter(({ stands }) => stands);
  const after = [...before.filter((row) => row.source !== source), ...rows.filter(({ stands }) => stands)];
  return announceNights(deps, tx, athlete, { dates, before, after, cause });
}

function slotOf({ date, measure }: Pick<Reading, "date" | "measure">): string {
  return `${date} ${measure}`;
}

/** One source's rows, once these readings have joined them. */
function joined(rows: Row[], readings: Reading[], whose: Pick<Row, "athleteId" | "source">): Row[] {
  const slots = new Map<string, Row[]>();
  for (const row of rows) slots.set(slotOf(row), [...(slots.get(slotOf(row)) ?? []), row]);
  for (const reading of readings) {
    const others = slots.get(slotOf(reading)) ?? [];
    const row = { ...whose, ...columnsOf(reading), arrival: Math.max(0, ...others.map(({ arrival }) => arrival)) + 1 };
    if (!others.some(({ hash }) => hash === row.hash)) slots.set(slotOf(reading), [...others, row]);
  }
  return [...slots.values()].flatMap((slot) => {
    const versions = slot.map(versionOf);
    const word = standing(versions);
    return versions
      .filter((version) => !isBeatenForGood(version, versions))
      .map((version): Row => ({ ...version.row, stands: version === word ? 1 : 0 }));
  });
}

function columnsOf({
  date,
  measure,
  value,
  method,
  rank,
  span,
}: Reading): Omit<Row, "athleteId" | "source" | "arrival"> {
  const hasSpan = span !== undefined && span.end > span.start;
  const content = {
    value: measure === "sleepS" ? Math.round(value) : Math.round(value * 100) / 100,
    method,
    rank: JSON.stringify(rank),
    startTime: hasSpan ? Math.round(span.start) : null,
    endTime: hasSpan ? Math.round(span.end) : null,
  };
  return { date, measure, ...content, hash: idOf(content), stands: 0 };
}

function versionOf(row: Row): Version & { row: Row } {
  const { startTime: start, endTime: end, arrival } = row;
  return {
    row,
    arrival,
    rank: JSON.parse(row.rank),
    span: start === null || end === null ? undefined : { start, end },
  };
}

function datesThatDiffer(before: Row[], after: Row[]): Set<string> {
  const nameOf = (row: Row): string => `${slotOf(row)} ${row.hash} ${row.arrival} ${row.stands}`;
  const notIn = (rows: Row[], others: Row[]): string[] => {
    const names = new Set(others.map(nameOf));
    return rows.flatMap((row) => (names.has(nameOf(row)) ? [] : row.date));
  };
  return new Set([...notIn(before, after), ...notIn(after, before)]);
}
