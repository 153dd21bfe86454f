import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { expect, it, onTestFinished, vi } from "vitest";
import { s3Blobs } from "./s3.ts";

async function storeThat(answer, patienceMs) {
  const server = createServer((_request, response) => answer(response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  const credentials = { accessKeyId: "dummy", secretAccessKey: "dummy" };
  const blobs = s3Blobs({ bucket: "made-up", region: "us-east-1", endpoint, credentials }, patienceMs);
  onTestFinished(() => {
    blobs.close();
    server.close().closeAllConnections();
  });
  return blobs;
}

it.each([
  ["a stream", async (blobs) => buffer(await blobs.stream("one"))],
  ["a read", (blobs) => blobs.get("one")],
  ["a listing", (blobs) => Readable.from(blobs.list("")).toArray()],
])("fails %s whose reply stops halfway", async (_name, read) => {
  const blobs = await storeThat((response) => response.writeHead(200, { "content-length": 100 }).write("<a>"), 50);
  await expect(read(blobs)).rejects.toThrow("sent nothing");
});

it("waits for a slow reader", async () => {
  const content = Buffer.alloc(2 ** 20, 7);
  const blobs = await storeThat((response) => response.end(content));
  const stream = await blobs.stream("one");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  stream.read(0);
  while (stream.readableLength < stream.readableHighWaterMark) await new Promise(setImmediate);
  vi.advanceTimersByTime(3_600_000);
  expect((await buffer(stream)).equals(content)).toBe(true);
});

it("frees the connection of a stream that is dropped unread", async () => {
  const closings = [];
  const blobs = await storeThat((response) => {
    closings.push(once(response, "close"));
    response.write("begun");
  });
  (await blobs.stream("one")).destroy();
  expect(await Promise.all(closings)).toHaveLength(1);
});
