import type { Json } from "../vocabulary/notice.ts";
import type { Instant } from "../vocabulary/workout.ts";
import { HostRefused, ProviderError, type Trouble } from "./errors.ts";
import type { Meter, RateWindow, Session } from "./session.ts";
import type { ProviderContext } from "./settings.ts";
import { DAY_MS, MINUTE_MS } from "./time.ts";
import {
  type HttpReply,
  type HttpRequest,
  header,
  networkTransport,
  ReplyTooLarge,
  ReplyTooSlow,
} from "./transport.ts";
import { stringifyJson } from "./wire.ts";

export interface Call {
  /** Completes "when asked for …". Errors name this and never the address, which may be signed. */
  what: string;
  url: string;
  method?: HttpRequest["method"];
  headers?: Record<string, string>;
  form?: Record<string, string>;
  json?: Json | object;
  file?: { type: string; bytes: Uint8Array };
  /** Gets a file's time and size limits. */
  download?: true;
  /** Statuses outside 2xx that the caller reads for itself. */
  expect?: number[];
  meter?: Meter;
}

/** Makes a call. Throws `ProviderError`, whose message quotes nothing that was sent or received. */
export type Client = (call: Call) => Promise<HttpReply>;

/** What a failure means, and a sentence that says what to do about it. */
export type Diagnosis = Trouble & { advice?: string };

interface Dialect {
  label: string;
  /** Asked of the first address and of every redirect. */
  allows(url: URL): boolean;
  /** Its calls carry no credentials, so a refusal blames no one, whoever it comes from. */
  anonymous?: true;
  /** Where the provider departs from the usual meaning of a status. It sees every reply, even a 200. */
  diagnose?(reply: HttpReply): Diagnosis | undefined;
  windows?(reply: HttpReply): RateWindow[];
}

const MB = 1024 * 1024;
const CALL_LIMITS = { timeoutMs: 20_000, maxBytes: 16 * MB };
const DOWNLOAD_LIMITS = { timeoutMs: 60_000, maxBytes: 64 * MB };
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const MAX_REDIRECTS = 3;
const LONGEST_HOST = 260;
const FIREWALL: Diagnosis = { kind: "transient", advice: "It sent a web page, so a firewall is in the way." };

export function createClient(context: ProviderContext, dialect: Dialect): Client {
  const { label } = dialect;
  const transport = context.transport ?? networkTransport;

  async function exchange(request: HttpRequest, what: string): Promise<HttpReply> {
    if (request.url.username || request.url.password || !dialect.allows(request.url)) {
      const host = request.url.host.slice(0, LONGEST_HOST);
      throw new HostRefused(host, `${label} pointed to ${host} for ${what}, at an address that is not allowed.`);
    }
    try {
      return whole(await transport(request), request);
    } catch (error) {
      throw noReply(error, request, `${label} was asked for ${what}`);
    }
  }

  async function follow(call: Call): Promise<HttpReply> {
    let request = toRequest(call);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const reply = await exchange(request, call.what);
      const location = header(reply, "location");
      const url = REDIRECTS.has(reply.status) && location ? URL.parse(location, request.url.href) : null;
      if (!url || request.method !== "GET") return reply;
      // Credentials stay with the origin they were meant for, even when the next one is allowed too.
      request = { ...request, url, headers: url.origin === request.url.origin ? request.headers : { accept: "*/*" } };
    }
    throw new ProviderError({ kind: "transient" }, `${label} kept redirecting when asked for ${call.what}.`);
  }

  return async (call) => {
    await context.gate?.();
    await call.meter?.beforeCall();
    const reply = await follow(call);
    const windows = dialect.windows?.(reply) ?? [];
    if (windows.length > 0) await call.meter?.afterReply(windows);

    const diagnosis =
      (!dialect.anonymous && isFromFirewall(reply) ? FIREWALL : dialect.diagnose?.(reply)) ??
      (call.expect?.includes(reply.status) ? undefined : usualMeaning(reply, windows, context.now()));
    if (!diagnosis) return { ...reply, report: context.report };
    const { advice, ...trouble } = diagnosis;
    const message = `${label} answered ${reply.status} when asked for ${call.what}.`;
    throw new ProviderError(trouble, advice ? `${message} ${advice}` : message);
  };
}

/** The call as made for one athlete: with their token, and counted against the budget. */
export function onBehalfOf(session: Session, call: Call): Call {
  const headers = { ...call.headers, authorization: `Bearer ${session.accessToken}` };
  return { ...call, headers, meter: session.meter };
}

export function sameOriginAs(base: string): (url: URL) => boolean {
  const { origin } = new URL(base);
  return (url) => url.origin === origin;
}

export function withQuery(base: string, query: Record<string, string | number | boolean>): string {
  const url = new URL(base);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  return url.href;
}

/** When `Retry-After` says to come back. It holds either seconds or a date. */
export function retryAfter(reply: HttpReply, now: Instant): Instant | undefined {
  const value = header(reply, "retry-after");
  const until = /^\d+$/.test(value) ? now + Number(value) * 1000 : Date.parse(value);
  // No provider's longest window exceeds a week, so a longer wait is a mistake that would stop all syncing.
  return until > now ? Math.min(until, now + 7 * DAY_MS) : undefined;
}

function toRequest(call: Call): HttpRequest {
  const headers: Record<string, string> = { accept: "application/json", "user-agent": "Lapwing", ...call.headers };
  let body: HttpRequest["body"];
  if (call.form) {
    headers["content-type"] = "application/x-www-form-urlencoded";
    body = new URLSearchParams(call.form).toString();
  } else if (call.json !== undefined) {
    headers["content-type"] = "application/json";
    body = stringifyJson(call.json);
  } else if (call.file) {
    headers["content-type"] = call.file.type;
    body = call.file.bytes;
  }
  const method = call.method ?? (body === undefined ? "GET" : "POST");
  return { method, url: new URL(call.url), headers, body, ...(call.download ? DOWNLOAD_LIMITS : CALL_LIMITS) };
}

/** Holds a replaced transport to the limits that the network one keeps as it reads. */
function whole(reply: HttpReply, request: HttpRequest): HttpReply {
  if (reply.body.length > request.maxBytes) throw new ReplyTooLarge();
  if (reply.status === 200 && reply.body.length < Number(header(reply, "content-length"))) throw new Error("cut");
  return reply;
}

/** The library's own message is left out, because it may quote the address or a header. */
function noReply(error: unknown, request: HttpRequest, asked: string): ProviderError {
  if (error instanceof ReplyTooLarge) {
    return new ProviderError({ kind: "permanent" }, `${asked} and sent more than ${request.maxBytes / MB} MB.`);
  }
  if (error instanceof ReplyTooSlow) {
    return new ProviderError({ kind: "transient" }, `${asked} and took more than ${request.timeoutMs / 1000} s.`);
  }
  const code = error instanceof Error && "code" in error ? ` (${error.code})` : "";
  return new ProviderError({ kind: "transient" }, `${asked}, but the connection failed or was cut short${code}.`);
}

/** No provider's API refuses an athlete with a web page. */
function isFromFirewall(reply: HttpReply): boolean {
  if (reply.status !== 403) return false;
  const opening = reply.body.toString("utf8", 0, 200);
  return (
    /^\s*<(!doctype html|html)/i.test(opening) || (/html/i.test(header(reply, "content-type")) && /^\s*</.test(opening))
  );
}

function usualMeaning(reply: HttpReply, windows: RateWindow[], now: Instant): Diagnosis | undefined {
  const { status } = reply;
  if (status >= 200 && status < 300) return undefined;
  if (status === 401) return { kind: "unauthorized" };
  if (status === 403) return { kind: "forbidden" };
  if (status === 429) {
    const resets = windows.filter((window) => window.used >= window.limit).map((window) => window.resetsAt);
    const until = Math.max(retryAfter(reply, now) ?? 0, ...resets);
    return { kind: "limited", until: until > now ? until : now + MINUTE_MS };
  }
  return { kind: status >= 500 || status === 408 ? "transient" : "permanent" };
}
