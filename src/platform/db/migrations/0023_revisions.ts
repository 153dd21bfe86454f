import { sql } from "kysely";
import type { Migration } from "./migration.ts";

/** Whoever writes to these holds the athlete's lock already, so the triggers wait for no one. */
const TABLES = ["activities", "results", "recordings", "plans", "races", "marks", "injuries", "readings", "check_ins"];

/** One write of the athlete's row for a whole transaction. The time tells it from a transaction of another cluster. */
const ON_POSTGRES = sql`
create or replace function revise_athlete() returns trigger language plpgsql as $$
declare
  fresh text := txid_current() || ' ' || date_part('epoch', now());
begin
  if tg_op <> 'DELETE' then
    update athletes set revision = fresh where id = new.athlete_id and revision <> fresh;
  end if;
  if tg_op = 'DELETE' or old.athlete_id <> new.athlete_id then
    update athletes set revision = fresh where id = old.athlete_id and revision <> fresh;
  end if;
  return null;
end $$`;

const ON_SQLITE = {
  insert: "id = new.athlete_id",
  update: "id = new.athlete_id or id = old.athlete_id",
  delete: "id = old.athlete_id",
};

export const revisions: Migration = {
  name: "0023_revisions",
  async up({ engine, run, query }) {
    await run("alter table athletes add column revision text not null default ''");
    if (engine === "postgres") await query(ON_POSTGRES);
    for (const table of TABLES) {
      if (engine === "postgres") {
        await run(`create trigger ${table}_revise after insert or update or delete on ${table}
          for each row execute function revise_athlete()`);
        continue;
      }
      for (const [write, whose] of Object.entries(ON_SQLITE)) {
        const trigger = `create trigger ${table}_revise_on_${write} after ${write} on ${table}
          begin update athletes set revision = hex(randomblob(8)) where ${whose}; end`;
        await query(sql.raw(trigger));
      }
    }
  },
};
