import { execFile } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { startReceiver } from "./notify/testing/receiver.ts";
import { testApp } from "./testing/app.ts";
import { manualClock } from "./testing/clock.ts";
import { BUNDLE, sqsEvent } from "./testing/lambda.ts";
import { describeWithPostgres, scratchDirectory } from "./testing/storage.ts";

/** It exits as soon as the handler returns, as a frozen function in effect does. */
const INVOKE = `
const { handler } = await import("./index.mjs");
console.log(JSON.stringify(await handler(JSON.parse(process.argv[1]), { getRemainingTimeInMillis: () => 300000 })));
process.exit();`;

describeWithPostgres("the Lambda bundle", () => {
  it("stores a workout from a folder that holds nothing else, and wakes a web process's stream", async () => {
    const app = await testApp("aws", {
      roles: { worker: false },
      providers: ["polar"],
      clock: manualClock(Date.now()),
    });
    const { athleteId, user } = await app.connected("polar");
    const stream = await app.follow();
    await app.sim.provider("polar").finish(user);
    const jobs = await app.deps.db.selectFrom("jobs").selectAll().where("lane", "=", "live").orderBy("id").execute();
    const event = sqsEvent(jobs.map(({ id, lane, groupKey }) => ({ jobId: id, lane, groupKey, receipt: `r${id}` })));

    const cwd = scratchDirectory();
    cpSync(dirname(BUNDLE), cwd, { recursive: true });
    const { LAPWING_SECRET, LAPWING_DATABASE_URL, ...open } = app.env;
    const secrets = await startReceiver();
    const SecretString = JSON.stringify({ LAPWING_SECRET, LAPWING_DATABASE_URL, LAPWING_LEASE_S: 30 });
    secrets.answer = (response) => response.end(JSON.stringify({ SecretString }));
    const env = {
      ...open,
      ...{ AWS_LAMBDA_FUNCTION_NAME: "jobs", LAPWING_DATA_DIR: "", LAPWING_PORT: "" },
      ...{ LAPWING_SETTINGS_SECRET: "made-up", AWS_ENDPOINT_URL_SECRETS_MANAGER: secrets.url },
      AWS_EC2_METADATA_DISABLED: "true",
    };
    const args = ["--input-type=module", "--eval", INVOKE, JSON.stringify(event)];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd, env });

    expect(secrets.received.map(({ body }) => JSON.parse(body))).toEqual([{ SecretId: "made-up" }]);
    expect(JSON.parse(stdout)).toEqual({ batchItemFailures: [] });
    // The web process's clock stands still, so nothing but a notification makes it look.
    await stream.until("activity.created");
    expect(await app.activities(athleteId)).toHaveLength(1);
  });
});

it("bundles the function under 4 MB, with no SQLite and no web server", () => {
  const code = readFileSync(BUNDLE, "utf8");
  expect(code.length).toBeLessThan(4_000_000);
  expect(["better_sqlite3.node", "FST_ERR_NOT_FOUND"].filter((mark) => code.includes(mark))).toEqual([]);
});
