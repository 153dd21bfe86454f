import { Agent, type Dispatcher } from "undici";
import type { Report } from "./surprises.ts";

export interface HttpRequest {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  url: URL;
  /** Names in lower case. */
  headers: Record<string, string>;
  body: string | Uint8Array | undefined;
  /** For the whole exchange, so that a body which trickles in cannot hold a worker. */
  timeoutMs: number;
  maxBytes: number;
}

export interface HttpReply {
  status: number;
  /** Names in lower case. */
  headers: Record<string, string | string[] | undefined>;
  /** The caller's own: it may be moved to another thread. */
  body: Buffer;
  /** The client adds this, for whoever reads the body. */
  report?: Report | undefined;
}

/** One exchange, with no redirect followed. It rejects unless a whole reply came. */
export type Transport = (request: HttpRequest) => Promise<HttpReply>;

export class ReplyTooLarge extends Error {}
export class ReplyTooSlow extends Error {}

const dispatcher = new Agent({ keepAliveTimeout: 15_000 });

/** The body is gathered as it comes, since a stream around it would cost more than the exchange. */
export const networkTransport: Transport = ({ method, url, headers, body, timeoutMs, maxBytes }) =>
  new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let head: Omit<HttpReply, "body"> = { status: 0, headers: {} };
    let exchange: Dispatcher.DispatchController | undefined;
    let late: Error | undefined;
    const deadline = setTimeout(() => {
      late = new ReplyTooSlow();
      reject(late);
      exchange?.abort(late);
    }, timeoutMs);

    dispatcher.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers, body },
      {
        onRequestStart(controller) {
          exchange = controller;
          if (late) controller.abort(late);
        },
        onResponseStart(_controller, status, headers) {
          head = { status, headers };
        },
        onResponseData(controller, chunk) {
          size += chunk.length;
          if (size > maxBytes) controller.abort(new ReplyTooLarge());
          else chunks.push(chunk);
        },
        onResponseEnd() {
          clearTimeout(deadline);
          resolve({ ...head, body: Buffer.concat(chunks, size) });
        },
        onResponseError(_controller, error) {
          clearTimeout(deadline);
          reject(error);
        },
      },
    );
  });

/** A header's value, or "" when it is absent. */
export function header(message: Pick<HttpReply, "headers">, name: string): string {
  return String(message.headers[name] ?? "");
}
