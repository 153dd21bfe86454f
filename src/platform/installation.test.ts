import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openApp, startApp } from "../app/app.ts";
import { startAws } from "../testing/aws.ts";
import { describeOnEngines, describeWithPostgres, scratchDirectory, scratchStorage } from "../testing/storage.ts";
import { systemClock } from "./clock.ts";

const starts = async (env) => (await openApp(env)).close();
const faults = (env) =>
  starts(env).then(
    () => [],
    (error) => error.message.match(/^- \S+ \S+/gm),
  );

describeOnEngines("an installation", (engine) => {
  it("is made once by processes that start together with no secret set, and refuses another secret", async () => {
    const env = { ...(await scratchStorage(engine)), LAPWING_SECRET: undefined };
    // On SQLite that takes threads, and has a test of its own.
    await Promise.all(Array.from({ length: engine === "postgres" ? 4 : 1 }, () => starts(env)));
    expect(readdirSync(join(env.LAPWING_DATA_DIR, "blobs/installation"))).toHaveLength(1);
    expect(await faults({ ...env, LAPWING_SECRET: randomUUID() })).toEqual(["- LAPWING_SECRET is"]);
    expect(await faults(env)).toEqual([]);
  });
});

describeWithPostgres("a second machine", () => {
  it("is refused if it would make its own secret or keep files on its own disk", async () => {
    const env = await scratchStorage("postgres");
    await starts(env);
    const elsewhere = { ...env, LAPWING_DATA_DIR: scratchDirectory() };
    expect(await faults(elsewhere)).toEqual(["- This database's"]);
    expect(await faults({ ...elsewhere, LAPWING_SECRET: "" })).toEqual(["- LAPWING_SECRET is", "- This database's"]);
  });

  it("needs no disk with the same bucket, and is told of a bucket or queue that does not exist", async () => {
    const env = { ...(await scratchStorage("postgres")), ...(await startAws(systemClock)).env };
    await starts(env);
    const disk = scratchDirectory();
    await starts({ ...env, LAPWING_DATA_DIR: join(disk, "data") });
    expect(readdirSync(disk)).toEqual([]);

    await expect(starts({ ...env, LAPWING_S3_BUCKET: "typo" })).rejects.toThrow(/LAPWING_S3_BUCKET.*NoSuchBucket/);
    const app = await openApp({ ...env, LAPWING_SQS_URL_PREFIX: `${env.LAPWING_SQS_URL_PREFIX}s` });
    await expect(startApp(app)).rejects.toThrow("lapwings-live.fifo, which does not exist");
  });

  it("is refused if SQS does not let it in, and not if SQS is only busy", async () => {
    const aws = await startAws(systemClock);
    const app = await openApp({ ...(await scratchStorage("postgres")), ...aws.env });
    aws.refusing.set("GetQueueAttributes", "RequestThrottled");
    expect(await app.broker.problems()).toEqual([]);
    aws.refusing.set("GetQueueAttributes", "AccessDeniedException");
    await expect(startApp(app)).rejects.toThrow(/live\.fifo, which refuses this process.*AccessDenied/);
  });
});

describe("settings that cannot work", () => {
  const prefix = "http://127.0.0.1:1/000000000000/lapwing";
  it.each([
    [{ LAPWING_SQS_URL_PREFIX: prefix }, ["LAPWING_DATABASE_URL", "AWS_REGION"]],
    [
      { LAPWING_SQS_URL_PREFIX: `${prefix}-live.fifo`, AWS_REGION: "eu-west-1" },
      ["LAPWING_SQS_URL_PREFIX", "LAPWING_DATABASE_URL"],
    ],
    [{ LAPWING_S3_BUCKET: "s3://files" }, ["LAPWING_S3_BUCKET", "AWS_REGION"]],
    [{ LAPWING_S3_ENDPOINT: "http://127.0.0.1:1" }, ["LAPWING_S3_BUCKET"]],
    [{ AWS_LAMBDA_FUNCTION_NAME: "jobs" }, ["LAPWING_SQS_URL_PREFIX", "LAPWING_S3_BUCKET", "LAPWING_SECRET"]],
  ])("are refused before anything is opened: %o", async (env, named) => {
    const LAPWING_DATA_DIR = scratchDirectory();
    expect((await faults({ ...env, LAPWING_DATA_DIR })).map((line) => line.split(" ")[1])).toEqual(named);
    expect(readdirSync(LAPWING_DATA_DIR)).toEqual([]);
  });
});
