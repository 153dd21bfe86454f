import { expect, it, vi } from "vitest";
import { HOUR, MINUTE, SECOND } from "../../platform/clock.ts";
import { testApp } from "../../testing/app.ts";
import { describeOnEngines } from "../../testing/storage.ts";

describeOnEngines("operations", (engine) => {
  it("shows a waiting job, the time to each stop and the gate that stopped each duplicate", async () => {
    const app = await testApp(engine);
    const polar = app.sim.provider("polar");
    const { user } = await app.connected("polar");
    await app.pass(2 * HOUR, HOUR);
    polar.inject({ kind: "error", on: "download", times: 1 });
    const { workout } = await polar.finish(user);
    await polar.announce(workout);
    await app.pass(SECOND);
    expect((await app.ok("GET", "/v1/status")).lanes[0]).toMatchObject({ lane: "live", queued: 1, oldestQueuedS: 1 });

    await app.pass(4 * SECOND, 4 * SECOND);
    await app.pass(5 * MINUTE, 5 * MINUTE);
    await polar.announce(workout);
    await app.settle();
    const { latency, counts } = await app.ok("GET", "/v1/status");
    expect(latency).toContainEqual({ stop: "total", samples: 1, medianMs: 5000, p99Ms: 5000 });
    expect(counts.filter(({ name }) => name === "duplicates")).toEqual([
      { name: "duplicates", label: "queue", value: 1 },
      { name: "duplicates", label: "registry", value: 1 },
    ]);

    const metrics = await app.ok("GET", "/v1/metrics");
    expect(metrics).toContain('lapwing_counted_total{what="notices",of="polar"} 3');
    expect(metrics).toContain('lapwing_stop_seconds{stop="total",quantile="0.5"} 5');
    expect((await fetch(`${app.url}/v1/metrics`)).status).toBe(401);
  });

  it("answers a scrape while the database takes no writes, and loses no count", async () => {
    const app = await testApp(engine, { providers: ["polar"] });
    await fetch(`${app.url}/webhooks/polar`, { method: "POST", body: "{}" });
    const full = vi.spyOn(app.deps.db, "transact").mockRejectedValue(new Error("The disk is full."));
    expect(await app.ok("GET", "/v1/metrics")).toContain("lapwing_jobs");
    full.mockRestore();
    expect(await app.ok("GET", "/v1/metrics")).toContain('lapwing_counted_total{what="refused",of="polar"} 1');
  });
});
