import { sql } from "kysely";
import type { Migration, SchemaEditor } from "./migration.ts";

// A pause of 0.1.0 was of the whole connection, so each capability inherits it. History tries again by itself.
const CAPABILITIES = `
create table capabilities (
  connection_id text not null references connections on delete cascade,
  name text not null,
  athlete_id text not null references athletes on delete cascade,
  granted_at bigint not null,
  trouble text,
  trouble_since bigint,
  trouble_note text,
  retry_at bigint,
  progress text,
  period_from bigint,
  period_until bigint,
  announced integer not null default 0,
  unqueued integer not null default 0,
  shortfall text,
  shortfall_reason text,
  primary key (connection_id, name)
);
create index capabilities_of_athlete on capabilities (athlete_id);

insert into capabilities (connection_id, name, athlete_id, granted_at, trouble, trouble_since, trouble_note)
select id, 'workouts', athlete_id, connected_at, trouble, trouble_since, trouble_note from connections;

insert into capabilities (
  connection_id, name, athlete_id, granted_at, progress, period_from, period_until, announced, unqueued, shortfall)
select id, 'history', athlete_id, connected_at, history_state, history_from, connected_at, history_announced,
  history_unqueued, history_shortfall
from connections;

update capabilities set shortfall_reason = 'notAllowed' where shortfall like '%Historical Data%';

update capabilities set trouble = c.trouble, trouble_since = c.trouble_since, trouble_note = c.trouble_note,
  retry_at = case when c.trouble = 'permissionMissing' then c.next_check_at end
from connections as c
where c.id = connection_id and name = 'history'
  and (c.trouble = 'reconnectNeeded' or c.history_state in ('listing', 'importing'));

update jobs set parked_on = parked_on || case
  when kind in ('list-history', 'import-history') then ':history'
  when payload like '%"origin":"history"%' and payload not like '%"announced":true%' then ':history'
  else ':workouts' end
where parked_on like 'connection:%';

alter table connections drop column trouble;
alter table connections drop column trouble_since;
alter table connections drop column trouble_note;
alter table connections drop column history_state;
alter table connections drop column history_from;
alter table connections drop column history_announced;
alter table connections drop column history_unqueued;
alter table connections drop column history_shortfall;
`;

// 0.1.0 knew only the gaps of pauses, and gave up on some without asking. The others are worked out from what it kept:
// a first connection could hear of nothing before its history, and a provider's workouts outlive its connection.
const GAPS = `
alter table sync_gaps add column reason text not null default 'paused';
create index sync_gaps_by_reason on sync_gaps (reason, ended_at);
alter table provider_states add column down_from bigint;
alter table provider_states add column down_until bigint;
alter table provider_states add column clock_behind_ms bigint;

create table confirmed_days (
  athlete_id text not null references athletes on delete cascade,
  basis text not null,
  first_date text not null,
  last_date text not null,
  confirmed_at bigint not null,
  primary key (athlete_id, basis, first_date, last_date)
);

update sync_gaps set lost = case when exists (
  select 1 from connections as c where c.athlete_id = sync_gaps.athlete_id and c.provider = sync_gaps.provider
) then 0 else 1 end;

insert into sync_gaps (id, athlete_id, provider, reason, began_at, ended_at, lost)
select c.id, c.athlete_id, c.provider, 'beforeConnection', 0,
  case when h.progress = 'done' and h.shortfall is null then h.period_from else c.connected_at end,
  case when h.progress in ('done', 'failed') then 1 else 0 end
from connections as c join capabilities as h on h.connection_id = c.id and h.name = 'history'
where c.slot = 'only';

insert into sync_gaps (id, athlete_id, provider, reason, began_at, ended_at, lost)
select r.athlete_id, r.athlete_id, max(r.source), 'disconnected', max(r.end_time), null, 1
from recordings as r
where r.source in ('garmin', 'polar', 'suunto', 'wahoo', 'coros')
  and not exists (select 1 from connections as c where c.athlete_id = r.athlete_id)
group by r.athlete_id;
`;

/** The events of the last week say when and why a connection went, even one that took its workouts with it. */
async function dateRemovals({ query }: SchemaEditor): Promise<void> {
  const removals = await query<{ id: string; data: string; at: number }>(sql`
    select athlete_id as id, data, created_at as at from events
    where type = 'connection.deleted' and athlete_id not in (select athlete_id from connections) order by position`);
  for (const { id, data, at } of removals) {
    const { provider, reason } = JSON.parse(data);
    await query(sql`delete from sync_gaps where id = ${id}`);
    await query(sql`
      insert into sync_gaps (id, athlete_id, provider, reason, began_at, lost)
      values (${id}, ${id}, ${provider}, ${reason === "revoked" ? reason : "disconnected"}, ${at}, 1)`);
  }
}

type Target = "durationS" | "distanceM" | "load";

interface LinkedPlan extends Record<Target, number | null> {
  id: string;
  sport: string;
  link: string;
  view: string;
}

/** 0.1.0 judged a plan by its first target alone. This gives each stored link the verdict of its furthest. */
async function judgeEveryTarget({ query }: SchemaEditor): Promise<void> {
  for (let after = ""; ; ) {
    const plans = await query<Omit<LinkedPlan, "view">>(sql`
      select id, sport, link, duration_s as "durationS", distance_m as "distanceM", load from plans
      where id > ${after} and link is not null and (load is not null or (duration_s is not null and distance_m is not null))
      order by id limit 500`);
    for (const plan of plans) {
      const link = JSON.parse(plan.link);
      const [done] = await query<{ view: string }>(sql`select view from activities where id = ${link.activityId}`);
      const verdict = done && furthestOff({ ...plan, ...done });
      if (verdict)
        await query(sql`update plans set link = ${JSON.stringify({ ...link, ...verdict })} where id = ${plan.id}`);
    }
    const last = plans.at(-1);
    if (!last) return;
    after = last.id;
  }
}

function furthestOff(plan: LinkedPlan): { status: string; target: Target; ratio: number } | undefined {
  const legs: Record<string, string | number | null>[] = JSON.parse(plan.view).legs;
  const sport = legs.some((leg) => leg.sport === plan.sport) ? plan.sport : legs[0]?.sport;
  const judged = (["durationS", "distanceM", "load"] as const).flatMap((target) => {
    const field = target === "durationS" ? "activeS" : target;
    const amounts = legs.filter((leg) => leg.sport === sport && leg[field] !== null).map((leg) => Number(leg[field]));
    const planned = plan[target];
    return planned && amounts.length > 0 ? { target, ratio: amounts.reduce((a, b) => a + b) / planned } : [];
  });
  const [worst] = judged
    .filter(({ ratio }) => ratio < 0.8 || ratio > 1.2)
    .sort((a, b) => Math.abs(b.ratio - 1) - Math.abs(a.ratio - 1));
  if (!worst) return judged[0] && { status: "onTarget", ...judged[0] };
  const { ratio } = worst;
  return { status: ratio < 0.5 || ratio > 1.5 ? "farOff" : ratio < 1 ? "under" : "over", ...worst };
}

export const connections: Migration = {
  name: "0003_connections",
  async up(editor) {
    await editor.run(CAPABILITIES);
    await editor.run(GAPS);
    await dateRemovals(editor);
    await judgeEveryTarget(editor);
  },
};
