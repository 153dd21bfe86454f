import { CamelCasePlugin, type PluginTransformQueryArgs, type RootOperationNode } from "kysely";

/** Columns are in snake case, and fields in camel case. */
class Names extends CamelCasePlugin {
  /** Each engine's compiler calls `columnOf` as it writes a name, which spares a copy of the whole query. */
  override transformQuery({ node }: PluginTransformQueryArgs): RootOperationNode {
    return node;
  }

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
  // A copy has all its fields from the start, which is much quicker than adding them to each row.
  const blank: Record<string, unknown> = Object.fromEntries(fields.map((field) => [field, null]));
  return rows.map((values) => {
    const row = { ...blank };
    for (let index = 0; index < fields.length; index++) row[fields[index] as string] = values[index];
    return row as Row;
  });
}

export function withColumns(row: object): object {
  const stored: Record<string, unknown> = {};
  for (const field in row) stored[names.columnOf(field)] = row[field as keyof object];
  return stored;
}
