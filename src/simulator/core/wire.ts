export type Headers = Record<string, string>;

/** Header names are lower case. `url` is absolute, or a path with its query. */
export interface SimRequest {
  method: string;
  url: string;
  headers?: Record<string, string | undefined>;
  body?: string;
  /** The body as it came, where it is not text. */
  bytes?: Uint8Array;
}

export interface SimReply {
  status: number;
  headers: Headers;
  body: string | Uint8Array;
  /** The connection stops after `afterBytes` of the body. It goes on if `resumes` gives true, and breaks otherwise. */
  interruption?: { afterBytes: number; resumes(): Promise<boolean> };
}

export const CALL_KINDS = [
  "consent",
  "token",
  "refresh",
  "revoke",
  "register",
  "user",
  "permissions",
  "list",
  "detail",
  "streams",
  "download",
  "backfill",
  "nights",
  "subscription",
  "planRead",
  "planWrite",
] as const;
export type CallKind = (typeof CALL_KINDS)[number];

/** A request as a route sees it. */
export interface Call {
  headers: Record<string, string | undefined>;
  query: URLSearchParams;
  /** Empty unless the body is declared as a form. */
  form: URLSearchParams;
  body: string;
  bytes: Uint8Array;
  /** What the route's `:id` matched, and its `:inner` after that. */
  id: string;
  innerId: string;
}

export interface Route {
  /** Method and path below the provider's prefix: `GET /v3/exercises/:id`. */
  at: string;
  kind: CallKind | ((call: Call) => CallKind);
  /** Whose data it serves, for a call that carries no token. */
  userOf?(call: Call): string | undefined;
  answer(call: Call): SimReply | Promise<SimReply>;
}

/** A request as the provider would send it, signed. */
export interface Webhook {
  /** With its query, if it has one. */
  path: string;
  headers: Headers;
  body: string;
}

export function json(status: number, value: unknown, headers?: Headers): SimReply {
  return { status, headers: { "content-type": "application/json;charset=UTF-8", ...headers }, body: toJson(value) };
}

export function empty(status: number, headers: Headers = {}): SimReply {
  return { status, headers, body: "" };
}

export function binary(body: Uint8Array): SimReply {
  return { status: 200, headers: { "content-type": "application/octet-stream" }, body };
}

export function withHeaders(reply: SimReply, headers: Headers): SimReply {
  return { ...reply, headers: { ...reply.headers, ...headers } };
}

/** Marks digits that `toJson` writes as a bare number, however far above 2^53. */
export function int64(digits: string): string {
  return /^\d+$/.test(digits) ? `\0${digits}` : digits;
}

export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(/"\\u0000(\d+)"/g, "$1");
}

/** The fields of a body that is a JSON object; none for any other body. */
export function jsonFields(body: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(body) };
  } catch {
    return {};
  }
}

export function bearerToken(call: Call): string {
  return /^Bearer (.+)$/i.exec(call.headers.authorization ?? "")?.[1] ?? "";
}

/** `fallback` for an absent parameter, NaN for one that is not a whole number. */
export function wholeNumber(query: URLSearchParams, name: string, fallback = Number.NaN): number {
  const text = query.get(name);
  if (text === null) return fallback;
  return /^-?\d+$/.test(text) ? Number(text) : Number.NaN;
}

export function unixS(ms: number): number {
  return Math.floor(ms / 1000);
}

/** ISO 8601 in UTC, to the second. */
export function isoSecond(ms: number): string {
  return `${new Date(ms).toISOString().slice(0, 19)}Z`;
}

export const MINUTE_MS = 60_000;
export const DAY_MS = 24 * 60 * MINUTE_MS;
