import { expect, it, onTestFinished, vi } from "vitest";
import { createClient } from "../../../src/client/client.ts";
import { repeatable } from "./repeats.ts";

it("repeats a key for a double click and after a failure, and for nothing else", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const sent = [];
  let status = 201;
  const fetch = async (_url, { headers }) => sent.push(headers["idempotency-key"]) && new Response("{}", { status });
  const api = repeatable(createClient({ fetch }));
  async function repeats(name = "One") {
    await api.call("POST /v1/keys", { body: { name } }).catch(() => {});
    return sent.slice(0, -1).includes(sent.at(-1));
  }

  expect([await repeats(), await repeats()]).toEqual([false, true]);
  vi.advanceTimersByTime(2000);
  expect([await repeats(), await repeats("Two"), await repeats()]).toEqual([false, false, false]);

  status = 502;
  await repeats("Three");
  vi.advanceTimersByTime(60_000);
  expect(await repeats("Three")).toBe(true);
  status = 200;
  await api.call("DELETE /v1/keys/{id}", { params: { id: "a" } });
  expect(await repeats("Three")).toBe(false);
});
