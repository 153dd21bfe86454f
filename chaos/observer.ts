import { hash } from "node:crypto";
import type { Activity, DeadLetter, Event, Run, Shown, Truth } from "./model/facts.ts";
import { noteJobs, type Peephole } from "./peephole.ts";

/** Resolves with the parsed body of a success, and rejects otherwise. */
export type Api = (
  method: string,
  path: string,
  body?: object | Buffer,
  idempotencyKey?: string,
) => Promise<ReturnType<typeof JSON.parse>>;

/** Watches an installation from outside: through the API, and by reading its database. */
export interface Observer {
  /** Reads the events that are new, and notes the jobs that are in trouble. */
  look(): Promise<void>;
  /** The activity that the events have last shown a recording in. */
  activityOf(athleteId: string, recordingName: string): Activity | undefined;
  /** All that the events show now. */
  activities(): Activity[];
  jobs(state: "queued" | "parked" | "dead"): Promise<number[]>;
  /** Describes each job that is neither done nor a dead letter. */
  unfinished(): Promise<string[]>;
  /** The names of the recordings that are claimed. */
  claimed(): Promise<string[]>;
  /** `files` is the blob store, by key. */
  shown(truth: Truth, files: Map<string, Buffer>, lateKeys?: Set<string>): Promise<Shown>;
}

export async function observe(peephole: Peephole, api: Api): Promise<Observer> {
  const { rows } = peephole;
  await noteJobs(peephole);
  const events: Event[] = [];
  const current = new Map<string, Activity>();
  const holders = new Map<string, string>();
  /** By id. They are gathered as they come, since one that a wrong clock dated may be pruned early. */
  const runs = new Map<number, Run>();
  let [position, lastRun] = [0, 0];

  async function column<Value>(sql: string): Promise<Value[]> {
    return (await rows<{ value: Value }>(sql)).map(({ value }) => value);
  }

  function unfinished(): Promise<string[]> {
    return column(
      `select id || ' (' || state || ' ' || kind || ': ' || coalesce(cause, '') || ')' as value
       from jobs where state != 'dead'`,
    );
  }

  async function gatherRuns(after: number): Promise<void> {
    const news = await rows<Run & { id: number }>(
      `select id, job_id as "jobId", athlete_id as "athleteId", lane, subject, outcome,
         created_at as "createdAt", started_at as "startedAt", ended_at as "endedAt"
       from job_runs where id > ${after} order by id`,
    );
    for (const { id, ...run } of news) runs.set(id, run);
    lastRun = Math.max(lastRun, news.at(-1)?.id ?? 0);
  }

  async function look(): Promise<void> {
    await gatherRuns(lastRun);
    const news = await rows<Omit<Event, "activityId"> & { data: string }>(
      `select position, type, athlete_id as "athleteId", data from events where position > ${position} order by position`,
    );
    for (const { data, ...row } of news) {
      // Another look may have been under way.
      if (row.position <= position) continue;
      position = row.position;
      if (!row.type.startsWith("activity.")) continue;
      const event: Event = { ...JSON.parse(data), ...row };
      events.push(event);
      if (event.activity) current.set(event.activityId, event.activity);
      else current.delete(event.activityId);
      for (const { source, sourceId } of event.activity?.recordings ?? []) {
        holders.set(`${row.athleteId} ${source}:${sourceId}`, event.activityId);
      }
    }
  }

  async function everyItem<Item>(path: string): Promise<Item[]> {
    const items: Item[] = [];
    for (let query = "?limit=500"; ; ) {
      const page = await api("GET", path + query);
      items.push(...page.items);
      if (page.nextCursor === null) return items;
      query = `?limit=500&cursor=${encodeURIComponent(page.nextCursor)}`;
    }
  }

  async function shown({ athletes }: Truth, files: Map<string, Buffer>, lateKeys?: Set<string>): Promise<Shown> {
    const calendars: Shown["calendars"] = new Map();
    for (const { id, workouts } of athletes) {
      const from = new Date(Math.min(...workouts.map((one) => one.startTime))).toISOString().slice(0, 10);
      const activities = await everyItem<Activity>(`/v1/athletes/${id}/activities`);
      const { items: days } = await api("GET", `/v1/athletes/${id}/training?from=${from}`);
      const { items: unknown } = await api("GET", `/v1/athletes/${id}/unknown-days`);
      calendars.set(id, { activities, days, unknown });
    }
    await look();
    // On PostgreSQL a lower id may commit later.
    await gatherRuns(0);
    const counted = new Map<number, number>();
    for (const id of await column<number>("select job_id as value from chaos_deaths"))
      counted.set(id, (counted.get(id) ?? 0) + 1);
    return {
      calendars,
      // Copies, since the observer may look again.
      events: [...events],
      archived: new Map(
        Array.from(files, ([key, content]) => [
          `${key.split("/").slice(1, 3).join(" ")} ${hash("sha256", content)}`,
          lateKeys?.has(key) ? "late" : "inTime",
        ]),
      ),
      ruleVersions: (await column("select distinct version as value from recordings")).length,
      deaths: counted,
      unqueued: new Set(await column<number>("select job_id as value from chaos_unqueued")),
      deadLetters: await everyItem<DeadLetter>("/v1/dead-letters"),
      unfinished: await unfinished(),
      runs: [...runs].sort(([a], [b]) => a - b).map(([, run]) => run),
    };
  }

  return {
    look,
    shown,
    unfinished,
    activityOf: (athleteId, name) => current.get(holders.get(`${athleteId} ${name}`) ?? ""),
    activities: () => [...current.values()],
    jobs: (state) => column(`select id as value from jobs where state = '${state}'`),
    claimed: () => column("select source || ':' || item_id as value from registry where claim_fence is not null"),
  };
}

const BOUNDARY = "lapwing-chaos-4f1d8c0b7e";

/** The headers and bytes of an API call. A buffer goes as an uploaded file. */
export function wireFormOf(
  key: string,
  body?: object | Buffer,
  idempotencyKey?: string,
): { headers: Record<string, string>; body?: Buffer } {
  const headers = { authorization: `Bearer ${key}`, ...(idempotencyKey && { "idempotency-key": idempotencyKey }) };
  if (!body) return { headers };
  if (!Buffer.isBuffer(body)) {
    return { headers: { ...headers, "content-type": "application/json" }, body: Buffer.from(JSON.stringify(body)) };
  }
  const opening = `--${BOUNDARY}\r\ncontent-disposition: form-data; name="file"; filename="workout"\r\n\r\n`;
  return {
    headers: { ...headers, "content-type": `multipart/form-data; boundary=${BOUNDARY}` },
    body: Buffer.concat([Buffer.from(opening), body, Buffer.from(`\r\n--${BOUNDARY}--\r\n`)]),
  };
}
