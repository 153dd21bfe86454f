import { execFileSync, spawnSync } from "node:child_process";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { SECOND } from "../platform/clock.ts";
import { testApp } from "../testing/app.ts";
import { serveProcess } from "../testing/process.ts";
import { describeOnEngines, scratchStorage } from "../testing/storage.ts";

describeOnEngines("readiness", (engine) => {
  it("is lost while the data directory takes no file", async () => {
    const app = await testApp(engine, { providers: [] });
    const blobs = join(app.env.LAPWING_DATA_DIR, "blobs");
    renameSync(blobs, `${blobs}-aside`);
    writeFileSync(blobs, "Not a directory.");
    const refused = { status: 503, body: { detail: "The data directory cannot be written." } };
    expect(await app.call("GET", "/readyz")).toMatchObject(refused);

    rmSync(blobs);
    renameSync(`${blobs}-aside`, blobs);
    app.clock.advance(SECOND);
    expect(await app.ok("GET", "/readyz")).toEqual({ status: "ready" });
  });

  it("costs one probe however many ask at once", async () => {
    const app = await testApp(engine, { providers: [] });
    const put = vi.spyOn(app.deps.blobs, "put");
    await Promise.all(Array.from({ length: 20 }, () => app.ok("GET", "/readyz")));
    expect(put).toHaveBeenCalledOnce();
  });
});

it.skipIf(spawnSync("prlimit", ["--version"]).error)("is not ready while its database cannot grow", async () => {
  const { url, child } = await serveProcess(await scratchStorage("sqlite"));
  const limitFiles = (bytes) => execFileSync("prlimit", [`--pid=${child.pid}`, `--fsize=${bytes}:`]);
  const answer = async () => (await fetch(`${url}/readyz`)).json();
  limitFiles(4096);
  expect(await answer()).toMatchObject({ status: 503, detail: "The database cannot be reached or written." });
  limitFiles("unlimited");
  await expect.poll(answer, { timeout: 20_000 }).toEqual({ status: "ready" });
});
