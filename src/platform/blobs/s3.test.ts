import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { expect, it, onTestFinished, vi } from "vitest";
import { s3Blobs } from "./s3.ts";

async function storeThat(answer, patienceMs, onVersionsKept) {
  const server = createServer((request, response) => answer(response, request)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  const credentials = { accessKeyId: "dummy", secretAccessKey: "dummy" };
  const blobs = s3Blobs({ bucket: "made-up", region: "us-east-1", endpoint, credentials, onVersionsKept }, patienceMs);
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

it("deletes every version in a bucket that keeps them, and says so if it may not", async () => {
  const held = new Set(["a/one 1", "a/one 2", "a/one-more 3", "a/hidden 4", "b/other 5"]);
  let [allowed, locked, warnings] = [true, false, 0];
  function versioned(response, { method, url }) {
    const { pathname, searchParams: query } = new URL(url, "http://127.0.0.1");
    const [key, version] = [pathname.replace("/made-up/", ""), query.get("versionId")];
    if (method === "DELETE") {
      if (version && locked) return response.writeHead(400).end("<Error><Code>InvalidRequest</Code></Error>");
      if (version) held.delete(`${key} ${version}`);
      else held.add(`${key} marker`);
      return response.writeHead(204, { "x-amz-delete-marker": String(!version) }).end();
    }
    if (!query.has("versions")) return response.end("<ListBucketResult></ListBucketResult>");
    if (!allowed) return response.writeHead(403).end("<Error><Code>AccessDenied</Code></Error>");
    const after = `${query.get("key-marker") ?? ""} ${query.get("version-id-marker")}`;
    const [next, more] = [...held].sort().filter((one) => one.startsWith(query.get("prefix")) && one > after);
    const [Key, Id] = next.split(" ");
    const tag = Id === "marker" ? "DeleteMarker" : "Version";
    response.end(`<ListVersionsResult><IsTruncated>${Boolean(more)}</IsTruncated>
      <NextKeyMarker>${Key}</NextKeyMarker><NextVersionIdMarker>${Id}</NextVersionIdMarker>
      <${tag}><Key>${Key}</Key><VersionId>${Id}</VersionId></${tag}></ListVersionsResult>`);
  }
  const blobs = await storeThat(versioned, undefined, () => warnings++);

  await blobs.delete("a/one");
  expect([...held]).toEqual(["a/one-more 3", "a/hidden 4", "b/other 5"]);
  await blobs.deleteAll("a/");
  expect([[...held], warnings]).toEqual([["b/other 5"], 0]);
  allowed = false;
  await blobs.delete("b/other");
  expect(warnings).toBe(1);
  [allowed, locked] = [true, true];
  await blobs.delete("b/other");
  await blobs.deleteAll("b/");
  expect(warnings).toBe(2);
});
