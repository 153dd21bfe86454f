import { type RawBuilder, sql } from "kysely";
import type { Lane } from "../platform/queue/lanes.ts";
import { groupKeyOf } from "./job.ts";

interface SourceFigures {
  /** Items that are queued, running or parked in this lane. */
  waitingIn(lane: Lane): RawBuilder<number>;
  /** Items with a dead letter. */
  failed: RawBuilder<number>;
  /** When the first of those that replay by themselves died. */
  failingSince: RawBuilder<number | null>;
  lastDoneAt: RawBuilder<number | null>;
  /** 1 if there is any job in the live lane, or a dead letter. */
  anyUndone: RawBuilder<1 | null>;
}

/** Subqueries about one athlete's jobs for one source, for a query whose rows name both in these columns. */
export function sourceFigures(columns: { athleteId: string; source: string }): SourceFigures {
  const [athleteId, source] = [sql.ref(columns.athleteId), sql.ref(columns.source)];
  const group = (lane: Lane): unknown => sql`${sql.lit(groupKeyOf(lane, ""))} || ${athleteId}`;
  const dead = sql`from jobs
    where group_key in (${group("live")}, ${group("bulk")}) and state = 'dead' and source = ${source}`;
  return {
    waitingIn: (lane) => sql`(select count(distinct subject) from jobs
      where group_key = ${group(lane)} and state != 'dead' and source = ${source})`,
    failed: sql`(select count(distinct subject) ${dead})`,
    failingSince: sql`(select min(died_at) ${dead} and due_at is not null)`,
    anyUndone: sql`coalesce((select 1 from jobs where group_key = ${group("live")} and source = ${source} limit 1),
      (select 1 from jobs where group_key = ${group("bulk")} and state = 'dead' and source = ${source} limit 1))`,
    lastDoneAt: sql`(select ended_at from job_runs
      where athlete_id = ${athleteId} and source = ${source} and outcome = 'done' order by job_id desc limit 1)`,
  };
}
