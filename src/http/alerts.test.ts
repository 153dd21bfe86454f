import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it, vi } from "vitest";
import { ALLOW_LOOPBACK, startReceiver } from "../notify/testing/receiver.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../platform/clock.ts";
import { noteTrouble } from "../platform/troubles.ts";
import { testApp } from "../testing/app.ts";
import { describeNeeding, findOnPath } from "../testing/needs.ts";
import { scratchDirectory } from "../testing/storage.ts";

const RULES = join(import.meta.dirname, "../../deploy/prometheus/alerts.yml");
const ALERTS = [...readFileSync(RULES, "utf8").matchAll(/alert: (\w+)/g)].map(([, name]) => name);
const TOKEN = "a made-up token for the metrics alone";

const scrape = (url, token = TOKEN) => fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } });

it("gives metrics to a token that opens nothing else, on a worker too", async () => {
  const app = await testApp("sqlite", { env: { LAPWING_METRICS_TOKEN: TOKEN }, providers: ["polar"] });
  const { athleteId } = await app.connected("polar");
  const worker = await testApp("sqlite", { beside: app, env: { LAPWING_WORKER_PORT: "0" }, roles: { web: false } });
  for (const { url } of [app, worker]) {
    const text = await (await scrape(url)).text();
    expect([text.includes('lapwing_connections{provider="polar"} 1'), text.includes(athleteId)]).toEqual([true, false]);
    expect((await scrape(url, app.key)).status).toBe(401);
    expect(await (await fetch(`${url}/readyz`)).json()).toEqual({ status: "ready" });
  }
  expect((await fetch(`${app.url}/v1/athletes`, { headers: { authorization: `Bearer ${TOKEN}` } })).status).toBe(401);
  expect((await worker.call("GET", "/v1/athletes")).status).toBe(404);

  vi.spyOn(worker.deps.blobs, "put").mockRejectedValue(new Error("The disk is full."));
  app.clock.advance(SECOND);
  expect((await worker.call("GET", "/readyz")).status).toBe(503);
});

/** A real scrape by series, as if the process had small memory and its clock were the one that promtool starts at. */
async function seriesOf(app) {
  const lines = (await (await scrape(app.url)).text()).split("\n").filter((line) => /^(lapwing|process)_/.test(line));
  const series = Object.fromEntries(lines.map((line) => line.split(/ (?=\S+$)/)));
  return { ...series, up: "1", process_resident_memory_bytes: "200e6", lapwing_time_seconds: "0+60x40" };
}

/** Gauges stand at `after` for 40 minutes, and counters rise to it in the last five. Exactly these alerts must fire. */
async function expectFiring(before, after, alerts) {
  const input_series = Object.entries(after).map(([name, value]) => ({
    series: name.includes("{") ? name.replace("{", '{job="lapwing",') : `${name}{job="lapwing"}`,
    values: value.includes("x")
      ? value
      : name.includes("_total")
        ? `${before[name] ?? 0}x35 ${value}x5`
        : `${value}x40`,
  }));
  const check = {
    expr: 'group by (alertname) (ALERTS{alertstate="firing"})',
    eval_time: "40m",
    exp_samples: alerts.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
  };
  const file = join(scratchDirectory(), "test.json");
  const tests = [{ interval: "1m", input_series, promql_expr_test: [check] }];
  writeFileSync(file, JSON.stringify({ rule_files: [RULES], tests }));
  const { stdout, stderr } = await promisify(execFile)("promtool", ["test", "rules", file]).catch((failure) => failure);
  expect(stdout + stderr).toContain("SUCCESS");
}

describeNeeding("Prometheus's promtool", findOnPath("promtool") !== undefined, "the alert rules", () => {
  it("are quiet on a sound installation, and each fires on the metrics of one in trouble", async () => {
    const env = { ...ALLOW_LOOPBACK, LAPWING_METRICS_TOKEN: TOKEN };
    const app = await testApp("sqlite", { env, providers: ["polar", "suunto", "garmin"] });
    const [polar, suunto] = ["polar", "suunto"].map((name) => app.sim.provider(name));
    const athletes = [await app.connected("polar"), await app.connected("polar"), await app.connected("polar")];
    const other = await app.connected("suunto");
    await app.connected("garmin");
    await app.pass(MINUTE, MINUTE);
    const sound = await seriesOf(app);
    await expectFiring(sound, sound, []);

    await app.ok("POST", "/v1/webhook-endpoints", { url: (await startReceiver(500)).url });
    app.sim.provider("garmin").inject({ kind: "error", status: 403, on: "backfill" });
    await app.pass(2 * DAY, 2 * DAY);
    suunto.inject({ kind: "error", status: 422, on: "download", times: 1 });
    await suunto.finish(other.user, { start: app.clock.now() - DAY, durationS: 60 });
    await app.settle();
    polar.inject({ kind: "revoked" });
    for (const { user } of athletes) await polar.finish(user, { durationS: 60 });
    suunto.inject({ kind: "error" });
    await suunto.finish(other.user, { durationS: 60 });
    await app.pass(MINUTE, 10 * SECOND);
    await app.pass(16 * MINUTE, 2 * MINUTE);
    const ailing = await seriesOf(app);
    const outside = ["DeadLetters", "WorkoutsMissed", "ReceiverFailing", "ProviderUnhealthy", "ConnectionsPaused"];
    await expectFiring(
      sound,
      ailing,
      outside.map((name) => `Lapwing${name}`),
    );

    await app.stop();
    const idle = await testApp("sqlite", { beside: app, roles: { worker: false } });
    await idle.deps.db.updateTable("installation").set({ restoredFrom: "https://made-up.example" }).execute();
    idle.sim.deliverTo(idle.url);
    await suunto.finish(other.user, { durationS: 60 });
    await noteTrouble(idle.deps, { kind: "fileStore" }, "The disk is full.");
    vi.spyOn(idle.deps.blobs, "put").mockRejectedValue(new Error("The disk is full."));
    for (let times = 0; times < 10; times++) {
      await idle.call("GET", "/readyz");
      await idle.call("POST", "/webhooks/polar", {});
    }
    app.clock.advance(HOUR);
    // What only Prometheus or the operating system could say, and more 429s than a quick test should ask for.
    const besides = {
      up: "0",
      process_resident_memory_bytes: "900e6",
      process_start_time_seconds: "0+1x40",
      lapwing_time_seconds: "86400+60x40",
      'lapwing_failed_requests_total{status="429"}': "60",
    };
    await expectFiring(sound, { ...(await seriesOf(idle)), ...besides }, ALERTS);
  });
});
