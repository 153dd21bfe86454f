import { CamelCasePlugin } from "kysely";

/** Columns are in snake case, and fields in camel case. */
class Names extends CamelCasePlugin {
  columnOf(field: string): string {
    return this.snakeCase(field);
  }

  fieldOf(column: string): string {
    return this.camelCase(column);
  }
}

export const names = new Names();

/** Rows that came as lists of values, as objects. */
export function withFields<Row>(columns: { name: string }[], rows: unknown[][]): Row[] {
  if (rows.length === 0) return [];
  const fields = columns.map(({ name }) => names.fieldOf(name));
  return rows.map((values) => {
    const row: Record<string, unknown> = {};
    for (const [index, field] of fields.entries()) row[field] = values[index];
    return row as Row;
  });
}

export function withColumns(row: object): object {
  const stored: Record<string, unknown> = {};
  for (const field in row) stored[names.columnOf(field)] = row[field as keyof object];
  return stored;
}
