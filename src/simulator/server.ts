import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json, type SimReply, type SimRequest } from "./core/wire.ts";

export type Handler = (request: SimRequest) => Promise<SimReply>;

const LARGEST_BODY_BYTES = 32 * 1024 * 1024;

export async function listen(
  host: string,
  port: number,
  handle: Handler,
): Promise<{ url: string; close(): Promise<void> }> {
  const server = createServer({ keepAliveTimeout: 65_000 }, (request, response) => {
    answer(request, handle)
      .catch((error: unknown) => json(500, { message: `The simulator failed: ${error}` }))
      .then((reply) => write(reply, response));
  });
  await once(server.listen({ host, port, backlog: 4096 }), "listening");
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

async function answer(request: IncomingMessage, handle: Handler): Promise<SimReply> {
  const { method = "GET", url = "/" } = request;
  const chunks: Buffer[] = [];
  let size = 0;
  if (method !== "GET") {
    for await (const chunk of request) {
      size += chunk.length;
      if (size <= LARGEST_BODY_BYTES) chunks.push(chunk);
    }
  }
  if (size > LARGEST_BODY_BYTES) return json(413, { message: "The simulator takes bodies of up to 32 MB." });
  // Only set-cookie comes as a list, and no route reads it.
  const headers = request.headers as SimRequest["headers"];
  const bytes = Buffer.concat(chunks);
  return handle({ method, url, headers, body: bytes.toString(), bytes });
}

async function write({ status, headers, body, interruption }: SimReply, response: ServerResponse): Promise<void> {
  response.writeHead(status, status === 204 ? headers : { ...headers, "content-length": Buffer.byteLength(body) });
  if (interruption) {
    await new Promise((flushed) => response.write(body.slice(0, interruption.afterBytes), flushed));
    if (await interruption.resumes()) response.end(body.slice(interruption.afterBytes));
    else response.socket?.end();
  } else {
    response.end(body);
  }
}

/** The handler as a `fetch` that opens no socket and follows no redirect. */
export function fetchThrough(handle: Handler): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const { method, url } = request;
    const bytes = Buffer.from(await request.arrayBuffer());
    const reply = await handle({
      method,
      url,
      headers: Object.fromEntries(request.headers),
      body: bytes.toString(),
      bytes,
    });
    const body = reply.interruption ? interrupted(reply.body, reply.interruption) : reply.body;
    return new Response(reply.status === 204 ? null : body, reply);
  };
}

async function* interrupted(
  body: SimReply["body"],
  { afterBytes, resumes }: NonNullable<SimReply["interruption"]>,
): AsyncGenerator<Uint8Array> {
  const bytes = Buffer.from(body);
  yield bytes.subarray(0, afterBytes);
  if (!(await resumes())) throw new TypeError("terminated");
  yield bytes.subarray(afterBytes);
}
