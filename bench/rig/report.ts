export function quantile(values: number[] | undefined, share: number): number {
  return values?.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

export function median(values: number[] | undefined): number {
  return quantile(values, 0.5);
}

/** A row's cells, by their columns' headings. */
export type Row = Record<string, number | string | undefined>;

/** As Markdown, for docs/benchmarks.md. `rows` are by their first cell. Measurements are given to three digits. */
export function printTable(rows: Record<string, Row>, firstHeading = ""): void {
  const headings = [...new Set(Object.values(rows).flatMap((row) => Object.keys(row)))];
  const head = [firstHeading, ...headings];
  const body = Object.entries(rows).map(([name, row]) => [name, ...headings.map((heading) => shown(row[heading]))]);
  const widths = head.map((_, column) => Math.max(3, ...[head, ...body].map((cells) => cells[column]?.length ?? 0)));
  const line = (cells: string[]): string => `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(" | ")} |`;
  console.log(`\n${[head, widths.map((width) => "-".repeat(width)), ...body].map(line).join("\n")}`);
}

export function shown(value: Row[string] = ""): string {
  if (typeof value === "string") return value;
  return value.toLocaleString("en", Number.isInteger(value) ? {} : { maximumSignificantDigits: 3 });
}
