import { type SelectQueryBuilder, sql } from "kysely";
import { commonRefusal } from "./refusal.ts";

export interface PageRequest {
  limit: number;
  cursor?: string | undefined;
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** `rows` were read with a limit of one more than the page's, which shows whether another page follows. */
export function pageOf<Row, Item>(
  rows: Row[],
  { limit }: PageRequest,
  { cursor, item }: { cursor: (row: Row) => string | number; item: (row: Row) => Item },
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit).map(item), nextCursor: last === undefined ? null : String(cursor(last)) };
}

/** A page of the query's rows in the order of their ids, which for ids of `idMaker` is oldest first. */
export async function pageById<Schema, Table extends keyof Schema, Row extends { id: string }, Item>(
  query: SelectQueryBuilder<Schema, Table, Row>,
  page: PageRequest,
  item: (row: Row) => Item,
  order: "asc" | "desc" = "asc",
): Promise<Page<Item>> {
  const id = sql.ref("id");
  let ordered = query.orderBy(id, order);
  if (page.cursor !== undefined) ordered = ordered.where(id, order === "asc" ? ">" : "<", page.cursor);
  const rows = await ordered.limit(page.limit + 1).execute();
  return pageOf(rows, page, { cursor: (row) => row.id, item });
}

/** A page of the query's rows, in the order of a date column and then of their ids. */
export async function pageByDate<Schema, Table extends keyof Schema, Row extends { id: string }>(
  query: SelectQueryBuilder<Schema, Table, Row>,
  column: keyof Row & string,
  page: PageRequest,
  order: "asc" | "desc" = "asc",
): Promise<Page<Row>> {
  const [date, id] = [sql.ref(column), sql.ref("id")];
  let ordered = query.clearOrderBy().orderBy(date, order).orderBy(id, order);
  if (page.cursor !== undefined) {
    const [lastDate = "", lastId = ""] = page.cursor.split("_");
    ordered = ordered.where(sql`(${date}, ${id})`, order === "asc" ? ">" : "<", sql`(${lastDate}, ${lastId})`);
  }
  const rows = await ordered.limit(page.limit + 1).execute();
  return pageOf(rows, page, { cursor: (row) => `${row[column]}_${row.id}`, item: (row) => row });
}

export function numberInCursor(text: string | undefined): number {
  if (text !== undefined && /^-?\d{1,15}$/.test(text)) return Number(text);
  throw commonRefusal("badCursor");
}

/** Every item of a list, for a reader in this process. */
export async function allPages<Item>(list: (page: PageRequest) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await list({ limit: 500, cursor });
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return items;
}
