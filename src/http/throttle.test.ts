import { once } from "node:events";
import { request } from "node:http";
import { expect, it, vi } from "vitest";
import { HOUR, MINUTE, SECOND } from "../platform/clock.ts";
import { testApp } from "../testing/app.ts";
import { manualClock } from "../testing/clock.ts";
import { throttle } from "./throttle.ts";

const [ana, ben, key] = [
  { kind: "person", id: "ana" },
  { kind: "person", id: "ben" },
  { kind: "key", id: "app" },
];
const refusal = (rule, retryAfterS) => expect.objectContaining({ status: 429, rule, retryAfterS });

it("limits how often one person may ask, for a minute, whichever way the clock then moves", () => {
  const clock = manualClock();
  const admit = throttle(clock);
  for (const jump of [40 * SECOND, -HOUR, 0]) {
    for (let n = 0; n < 10; n++) admit("export", ana)();
    clock.advance(20 * SECOND);
    expect(() => admit("export", ana)).toThrow(refusal("tooOften", 40));
    admit("export", ben)();
    admit("samples", ana)();
    clock.advance(jump);
  }
});

it("limits how many one person has under way, and a key only by what the process takes", () => {
  const admit = throttle(manualClock());
  const [end] = Array.from({ length: 3 }, () => admit("export", ana));
  expect(() => admit("export", ana)).toThrow(refusal("tooManyAtOnce", 5));
  end();
  admit("export", ana);
  for (let n = 3; n < 20; n++) admit("export", key);
  expect(() => admit("export", key)).toThrow(refusal("serverBusy", 5));
});

it("ends uploads that stall, keeps nothing of them, and takes others again", async () => {
  const app = await testApp("sqlite", { providers: [] });
  const path = `/v1/athletes/${await app.athlete()}/uploads`;
  const headers = { authorization: `Bearer ${app.key}`, "content-type": "multipart/form-data; boundary=b" };
  const receiving = () => app.deps.db.selectFrom("imports").select("id").execute();
  const stall = async () => {
    const sent = request(app.url + path, { method: "POST", headers }).on("error", () => {});
    sent.write('--b\r\nContent-Disposition: form-data; name="file"; filename="a.fit"\r\n\r\nThe start');
    const [response] = await once(sent, "response");
    sent.destroy();
    return `${response.statusCode} ${response.headers["retry-after"]}`;
  };

  const stalled = Array.from({ length: 100 }, stall);
  await vi.waitFor(async () => expect(await receiving()).toHaveLength(100), 10 * SECOND);
  expect(await stall()).toBe("429 5");
  app.clock.advance(MINUTE);
  expect(new Set(await Promise.all(stalled))).toEqual(new Set(["408 undefined"]));
  expect(await receiving()).toEqual([]);
  expect((await app.call("POST", path, new FormData())).status).toBe(400);
});
