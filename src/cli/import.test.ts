import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { zipFile } from "../formats/testing/zip-file.ts";
import { DAY } from "../platform/clock.ts";
import { generateFit } from "../simulator/fit/generate.ts";
import { testApp } from "../testing/app.ts";
import { manualClock } from "../testing/clock.ts";
import { signedIn } from "../testing/people.ts";
import { lapwing, serveProcess } from "../testing/process.ts";
import { scratchDirectory } from "../testing/storage.ts";
import { athleteIdOf } from "./athlete-option.ts";

const run = (day) => generateFit({ start: Date.UTC(2024, 0, day), durationS: 60 });

/** Only serves the API, so that the command has to do the work. */
async function installation() {
  const app = await testApp("sqlite", {
    providers: [],
    roles: { worker: false },
    clock: manualClock(Date.now() - DAY),
  });
  const [athleteId, folder] = [await app.athlete(), scratchDirectory()];
  const start = (...args) => lapwing(["import", ...args, "--athlete", athleteId], app.env, folder);
  return { app, athleteId, folder, start };
}

describe("lapwing import", () => {
  it("imports a folder and an export with no server, then says that a second run beside one adds nothing", async () => {
    const { app, athleteId, folder, start } = await installation();
    mkdirSync(join(folder, "runs"));
    writeFileSync(join(folder, "runs", "1.fit"), run(1));
    writeFileSync(join(folder, "runs", "notes.txt"), "Felt good.");
    writeFileSync(join(folder, "export.zip"), await zipFile({ "bad\u001b.gpx": "<gpx><a></gpx>", "2.fit": run(2) }));

    const first = await start("runs", "export.zip").ended;
    expect(first).toMatchObject({ code: 2, stderr: "" });
    expect(first.stdout.trimEnd().split("\n")).toEqual([
      "runs/1.fit: imported.",
      "runs/notes.txt: skipped. It is not FIT, TCX or GPX.",
      "export.zip/2.fit: imported.",
      expect.stringMatching(/^export\.zip\/bad\uFFFD\.gpx: failed\. \w/),
      "4 files: 2 imported, 1 skipped, 1 failed.",
    ]);

    await serveProcess(app.env);
    const second = await start("runs").ended;
    expect(second.code).toBe(0);
    expect(second.stdout).toContain("2 files: 1 already imported, 1 skipped. Nothing was added.");
    expect(await app.activities(athleteId)).toHaveLength(2);
  });

  it("leaves a provider's workout to the server, whose settings it may lack", async () => {
    const app = await testApp("sqlite", { roles: { worker: false }, clock: manualClock(Date.now() - DAY) });
    const [{ athleteId, user }, folder] = [await app.connected("polar"), scratchDirectory()];
    await app.sim.provider("polar").finish(user);
    await app.settle();
    writeFileSync(join(folder, "1.fit"), run(1));

    const storageOnly = { LAPWING_DATA_DIR: app.env.LAPWING_DATA_DIR, LAPWING_SECRET: app.env.LAPWING_SECRET };
    const ended = await lapwing(["import", "1.fit", "--athlete", athleteId], storageOnly, folder).ended;
    expect(ended).toMatchObject({ code: 0, stderr: "" });
    await (await testApp("sqlite", { beside: app })).settle();
    const sources = (await app.activities(athleteId)).map(({ recordings }) => recordings[0].source);
    expect(sources).toEqual(["polar", "upload"]);
  });

  it("names a wrong path or athlete before it imports anything", async () => {
    const { app, athleteId, folder, start } = await installation();
    writeFileSync(join(folder, "1.fit"), run(1));
    const [path, athlete] = await Promise.all([
      start("1.fit", "2.fit").ended,
      lapwing(["import", "1.fit", "--athlete", "nobody"], app.env, folder).ended,
    ]);
    expect(path).toMatchObject({ code: 1, stderr: "There is no file or folder at 2.fit.\n" });
    expect(athlete).toMatchObject({ code: 1, stderr: "There is no such athlete.\n" });
    expect((await app.ok("GET", `/v1/athletes/${athleteId}/imports`)).items).toEqual([]);
  });

  it("takes the only athlete, or one of several by their email address", async () => {
    const { app, athleteId } = await installation();
    const { db } = app.deps;
    const coach = await signedIn(app, ["coach"]);
    expect(await athleteIdOf(db, undefined)).toBe(athleteId);

    const second = await signedIn(app, ["athlete"]);
    await expect(athleteIdOf(db, undefined)).rejects.toThrow("There are several athletes");
    expect(await athleteIdOf(db, second.email.toUpperCase())).toBe(second.athleteId);
    await expect(athleteIdOf(db, coach.email)).rejects.toThrow("has no athlete's profile");
  });

  it("waits for a watch to be plugged in, and ends cleanly when told to", async () => {
    const { app, athleteId, folder, start } = await installation();
    const command = start("WATCH", "--watch");
    await command.prints(/Waiting for WATCH to appear/);
    mkdirSync(join(folder, "WATCH"));
    writeFileSync(join(folder, "WATCH", "1.fit"), run(1));
    await command.prints(/1 file: 1 imported/);
    command.child.kill("SIGINT");
    expect(await command.ended).toMatchObject({ code: 0, stderr: "" });
    expect(await app.activities(athleteId)).toHaveLength(1);
  });
});
