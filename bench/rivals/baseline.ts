// The same job from stock parts: Fastify, pg-boss, fit-file-parser and PostgreSQL, with Lapwing's own load maths and
// blob store. It does less: it keeps no order per athlete, no claims, no journeys and no encryption, matches no
// recordings, and tells the coach straight from memory. It decodes on its main thread, where Lapwing uses another.
import { createHmac, randomUUID, timingSafeEqual } from "node:crypto";
import type { ServerResponse } from "node:http";
import Fastify from "fastify";
import pg from "pg";
import PgBoss from "pg-boss";
import { request } from "undici";
import { directoryBlobs } from "../../src/platform/blobs/directory.ts";
import { digestLeg } from "../../src/training/digest.ts";
import { scoreLeg } from "../../src/training/load.ts";
import { resolveThresholds } from "../../src/training/thresholds.ts";
import { stockDecode } from "./stock-decode.ts";

interface Exercise {
  user_id: number;
  entity_id: string;
}

const QUEUE = "sync";
const WORKERS = 4;
const BATCH = 25;

const { LAPWING_DATABASE_URL = "", LAPWING_DATA_DIR = "", LAPWING_POLAR_WEBHOOK_SECRET = "" } = process.env;
const db = new pg.Pool({ connectionString: LAPWING_DATABASE_URL });
const blobs = directoryBlobs(LAPWING_DATA_DIR);
const coaches = new Set<ServerResponse>();

await db.query(`
  create table if not exists athletes (id text primary key, polar_id text unique, token text, thresholds jsonb);
  create table if not exists activities (athlete_id text, item_id text, body jsonb, primary key (athlete_id, item_id));
  create table if not exists events (id bigserial primary key, body jsonb)`);

async function sync({ user_id, entity_id }: Exercise): Promise<void> {
  const [athlete] = (await db.query("select * from athletes where polar_id = $1", [user_id])).rows;
  const { body } = await request(`${process.env.LAPWING_POLAR_API_URL}/exercises/${entity_id}/fit`, {
    headers: { authorization: `Bearer ${athlete.token}`, accept: "*/*" },
  });
  const file = Buffer.from(await body.arrayBuffer());
  await blobs.put(`${athlete.id}/${entity_id}`, file);

  const leg = await stockDecode(file);
  const date = new Date(leg.startTime).toISOString().slice(0, 10);
  const entered = [{ date: "2020-01-01", ...athlete.thresholds }];
  const thresholds = resolveThresholds({ entered, date, device: null, sex: null, birthYear: null });
  const load = scoreLeg({ ...leg, digest: digestLeg(leg), rpe: null }, thresholds);
  const activity = JSON.stringify({ ...leg, streams: undefined, ...load });
  const { rowCount } = await db.query(
    `with added as (insert into activities values ($1, $2, $3) on conflict do nothing returning body)
     insert into events (body) select body from added`,
    [athlete.id, entity_id, activity],
  );
  if (rowCount) for (const coach of coaches) coach.write(`event: activity.created\ndata: ${activity}\n\n`);
}

const boss = await new PgBoss(LAPWING_DATABASE_URL).start();
await boss.createQueue(QUEUE);
const workers: string[] = [];
while (workers.length < WORKERS) {
  const id: string = await boss.work<Exercise>(
    QUEUE,
    { batchSize: BATCH, pollingIntervalSeconds: 0.5 },
    async (jobs) => {
      await Promise.all(jobs.map((job) => sync(job.data)));
      // Otherwise it would sleep out its polling interval with work waiting.
      boss.notifyWorker(id);
    },
  );
  workers.push(id);
}

const server = Fastify();
let sent = 0;
await server.register(async (webhooks) => {
  webhooks.addContentTypeParser("application/json", { parseAs: "buffer" }, (_request, body, done) => done(null, body));
  webhooks.post<{ Body: Buffer }>("/webhooks/polar", async ({ body, headers }, reply) => {
    const signature = Buffer.from(String(headers["polar-webhook-signature"]), "hex");
    const expected = createHmac("sha256", LAPWING_POLAR_WEBHOOK_SECRET).update(body).digest();
    if (!timingSafeEqual(signature, expected)) return reply.status(401).send();
    await boss.send(QUEUE, JSON.parse(body.toString()));
    boss.notifyWorker(workers[sent++ % WORKERS] ?? "");
    return reply.send();
  });
});
server.get("/v1/events", (_request, reply) => {
  const coach = reply.hijack().raw.on("close", () => coaches.delete(coach));
  coaches.add(coach);
  coach.write(":\n\n");
});

// Just enough of Lapwing's API for the same code to enrol athletes in both.
server.get("/v1/status", () => ({ lanes: [] }));
server.post(
  "/v1/athletes",
  async () => (await db.query("insert into athletes values ($1) returning id", [randomUUID()])).rows[0],
);
server.put<{ Params: { id: string } }>("/v1/athletes/:id/thresholds/:date", async ({ params, body }) => {
  await db.query("update athletes set thresholds = $2 where id = $1", [params.id, body]);
});
server.post<{ Params: { id: string }; Body: { providerUserId: string; accessToken: string } }>(
  "/v1/athletes/:id/connections",
  async ({ params, body }) => {
    await db.query("update athletes set polar_id = $2, token = $3 where id = $1", [
      params.id,
      body.providerUserId,
      body.accessToken,
    ]);
  },
);
console.log(await server.listen({ host: "127.0.0.1", port: 0 }));
