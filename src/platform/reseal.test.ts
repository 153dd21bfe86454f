import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { openApp } from "../app/app.ts";
import { testApp } from "../testing/app.ts";
import { testDeps } from "../testing/platform.ts";
import { lapwing } from "../testing/process.ts";
import { describeOnEngines, scratchStorage } from "../testing/storage.ts";
import { cipherFor } from "./cipher.ts";
import { resealAll } from "./reseal.ts";

describeOnEngines("a new secret", (engine) => {
  it("needs the old one until `lapwing reseal` has run, and then syncs without it", async () => {
    const old = await testApp(engine, { providers: ["polar"] });
    const { athleteId, user } = await old.connected("polar");
    await old.settle();
    await old.stop();
    const fresh = { ...old.env, LAPWING_SECRET: randomUUID() };
    await expect(openApp(fresh)).rejects.toThrow("LAPWING_PREVIOUS_SECRET");

    const { code, stdout } = await lapwing(["reseal"], { ...fresh, LAPWING_PREVIOUS_SECRET: old.deps.settings.secret })
      .ended;
    expect([code, stdout]).toEqual([0, expect.stringContaining("LAPWING_PREVIOUS_SECRET can go")]);
    await expect(openApp(old.env)).rejects.toThrow("not the secret of this database");

    const app = await testApp(engine, { beside: old, env: fresh });
    app.sim.deliverTo(app.url);
    await app.sim.provider("polar").finish(user);
    await app.settle();
    expect(await app.activities(athleteId)).toHaveLength(1);
  });

  it("is not called done by `lapwing reseal` where the settings lead to no installation", async () => {
    const env = { ...(await scratchStorage(engine)), LAPWING_PREVIOUS_SECRET: randomUUID() };
    const { code, stdout, stderr } = await lapwing(["reseal"], env).ended;
    expect([code, stdout, stderr]).toEqual([1, "", expect.stringContaining("There is no installation")]);
    expect(readdirSync(env.LAPWING_DATA_DIR)).toEqual([]);
  });

  it("reaches sealed values in any column and inside JSON, and leaves alone what it cannot open", async () => {
    const LAPWING_PREVIOUS_SECRET = randomUUID();
    const deps = await testDeps(engine, { LAPWING_PREVIOUS_SECRET });
    const [old, foreign] = [cipherFor(LAPWING_PREVIOUS_SECRET), cipherFor(randomUUID()).seal("x")];
    const labels = Array.from({ length: 120 }, (_, n) =>
      JSON.stringify([deps.cipher.seal("kept"), old.seal(`token ${n}`)]),
    );
    const rows = [...labels, foreign].map((label, value) => ({ name: "any", label, value }));
    await deps.db.insertInto("counters").values(rows).execute();

    expect(await resealAll(deps)).toEqual({ changed: 120, unreadable: 1, complete: true });
    const after = await deps.db.selectFrom("counters").select("label").orderBy("value").execute();
    expect(after.pop()).toEqual({ label: foreign });
    const { open } = cipherFor(deps.settings.secret);
    expect(after.map(({ label }) => JSON.parse(label).map(open))).toEqual(labels.map((_, n) => ["kept", `token ${n}`]));
  });
});
