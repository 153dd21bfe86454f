/** Sorts out the rows of one query for many athletes, keeping their order. */
export function byAthlete<Row extends { athleteId: string }>(rows: Iterable<Row>): (athleteId: string) => Row[] {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const group = groups.get(row.athleteId);
    if (group) group.push(row);
    else groups.set(row.athleteId, [row]);
  }
  return (athleteId) => groups.get(athleteId) ?? [];
}
