import type { Migration } from "./migration.ts";

/** What jobs and events are about goes into columns. Dead letters that a fault of ours may have caused begin to replay. */
export const jobs: Migration = {
  name: "0002_jobs",
  async up({ engine, run, rewrite }) {
    const source = `substr(subject, 1, ${engine === "sqlite" ? "instr" : "strpos"}(subject, ':') - 1)`;
    // PostgreSQL would refuse the whole payload for half a surrogate pair or a NUL anywhere in it.
    const json = engine === "sqlite" ? "payload" : String.raw`replace(payload, '\u', 'u')::json`;
    await run(`
      alter table jobs add column source text;
      alter table jobs add column key text;
      alter table jobs add column version integer not null default 1;
      alter table jobs add column backoff_ms bigint not null default 0;
      update jobs set source = ${source} where subject is not null;
      update jobs set key = ${json} ->> 'importId' where kind in ('unpack-import', 'tally-import');
      update jobs set key = ${json} ->> 'connectionId' where kind = 'import-history';
      update jobs set key = ${json} -> 'notice' ->> 'itemId' where kind = 'look-for-file';
      update jobs set due_at = died_at where state = 'dead' and due_at is null and (
        cause like 'It was queued for more than%' or cause like '%clock is wrong.' or not exists (
          select 1 from job_runs
          where athlete_id = jobs.athlete_id and job_id = jobs.id and outcome = 'rejected' and note = jobs.cause));

      alter table job_runs add column source text not null default '';
      update job_runs set source = ${source};

      create table clock_watch (
        one integer primary key,
        seen_at bigint not null,
        trusted_at bigint not null,
        doubted_from bigint
      );
      create table troubles (
        kind text not null,
        about text not null,
        since bigint not null,
        note text not null,
        primary key (kind, about)
      );

      alter table recordings add column version integer not null default 2;
      create index recordings_by_version on recordings (version, athlete_id) where version is not null;

      alter table push_messages rename column line to batch;
      alter table events add column mentions text;
      alter table webhook_deliveries add column mentions text;
      update webhook_deliveries set state = 'failed' where state = 'pending' and failures > 0;
    `);
    await rewrite<{ data: string } & Mentions>("events", ({ data }) => mentionsIn(JSON.parse(data)));
    await rewrite<{ body: string } & Mentions>("webhook_deliveries", ({ body }) => mentionsIn(JSON.parse(body).data));
  },
};

type Mentions = { mentions: string };

function mentionsIn(data: { activity?: { recordings: { source: string; sourceId: string }[] } }): Mentions | undefined {
  const mentions = data.activity?.recordings.map(({ source, sourceId }) => [source, sourceId]);
  return mentions && { mentions: JSON.stringify(mentions) };
}
