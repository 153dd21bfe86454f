import type { z } from "zod";
import type { Problem } from "../http/problem.ts";
import type { ParamsOf } from "../http/route.ts";
import type { ROUTES } from "../http/routes/all.ts";

export type { StreamEvent, WebhookEvent } from "../http/event-schemas.ts";
export { type ReceivedWebhook, verifyWebhook, WebhookError } from "./webhooks.ts";
export type { Problem };

type Routes = { [R in (typeof ROUTES)[keyof typeof ROUTES][number] as `${R["method"]} ${R["path"]}`]: R };

/** A method and a path, such as `GET /v1/athletes/{id}`. */
export type Operation = keyof Routes;

type Schema<Op extends Operation, Part extends "query" | "body" | "reply"> = NonNullable<Routes[Op][Part]>;
type InputOf<S> = [S] extends [never] ? undefined : z.input<S>;

/** Undefined for a route that has no JSON reply. */
export type ReplyOf<Op extends Operation> = [Schema<Op, "reply">] extends [never]
  ? undefined
  : z.output<Schema<Op, "reply">>;
/** One item of a list. */
export type ItemOf<Op extends Operation> = ReplyOf<Op> extends { items: (infer Item)[] } ? Item : never;
export type BodyOf<Op extends Operation> = InputOf<Schema<Op, "body">>;

type Typed<Input, Output> = { [K in keyof Input]: Input[K] | Extract<Output[K & keyof Output], boolean | number> };
/** Flags and numbers may be given as such, though they travel as text. */
export type QueryOf<Op extends Operation> = [Schema<Op, "query">] extends [never]
  ? undefined
  : Typed<z.input<Schema<Op, "query">>, z.output<Schema<Op, "query">>>;

type Nothing = Record<never, never>;
type Part<Name extends string, Value> = Nothing extends Value ? { [K in Name]?: Value } : { [K in Name]: Value };

interface Handling {
  signal?: AbortSignal;
  /** Each POST gets a new one by default. Give your own to make a repeat safe after your program restarts. */
  idempotencyKey?: string;
}

/** A route with no JSON body takes a form, which is how files are sent. */
export type CallOptions<Op extends Operation> = Part<"params", ParamsOf<Op>> &
  (undefined extends QueryOf<Op> ? { query?: QueryOf<Op> } : Part<"query", QueryOf<Op>>) &
  (undefined extends BodyOf<Op> ? { body?: BodyOf<Op> | FormData } : { body: BodyOf<Op> }) &
  Handling;

type Rest<Options> = Nothing extends Options ? [options?: Options] : [options: Options];

/** An operation that gives a list. */
export type Listing = {
  [Op in Operation]: Op extends `GET ${string}` ? (ReplyOf<Op> extends { nextCursor: unknown } ? Op : never) : never;
}[Operation];

/** An object that has changed, told apart by its `kind`. */
export type Change = ItemOf<"GET /v1/changes">;

export interface Client {
  /** Rejects with an `ApiError` if the server refuses, and as `fetch` does if it cannot be reached. */
  call<Op extends Operation>(operation: Op, ...options: Rest<CallOptions<Op>>): Promise<ReplyOf<Op>>;
  /** Each page of a list, asked for when the one before has been dealt with. */
  pages<Op extends Listing>(operation: Op, ...options: Rest<CallOptions<Op>>): AsyncGenerator<ReplyOf<Op>>;
  /** Each item of a list, through all its pages. */
  items<Op extends Listing>(operation: Op, ...options: Rest<CallOptions<Op>>): AsyncGenerator<ItemOf<Op>>;
  /** The pages of the change feed, until it has no more. Store each one's `nextCursor` together with its items. */
  changes(from?: {
    cursor?: string | null;
    limit?: number;
    signal?: AbortSignal;
  }): AsyncGenerator<ReplyOf<"GET /v1/changes">>;
  /** The same as `call` with its reply unread, for files and streams. */
  send<Op extends Operation>(operation: Op, ...options: Rest<CallOptions<Op>>): Promise<Response>;
  /** For a link, an `EventSource` or an upload that shows its progress. */
  url<Op extends Operation>(operation: Op, ...options: Rest<Omit<CallOptions<Op>, "body">>): string;
}

export interface ClientOptions {
  /** The page's own origin by default. */
  baseUrl?: string;
  /** An API key. Without one, a browser sends its sign-in cookie. */
  key?: string;
  fetch?: typeof fetch;
}

export class ApiError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.detail);
    this.name = "ApiError";
    this.problem = problem;
  }
}

interface AnyOptions extends Handling {
  params?: Record<string, string>;
  query?: Record<string, unknown>;
  body?: unknown;
}

interface AnyPage {
  items: unknown[];
  nextCursor: string | null;
  hasMore?: boolean;
}

export function createClient({ baseUrl = "", key, fetch: request }: ClientOptions = {}): Client {
  function url(operation: string, { params = {}, query = {} }: AnyOptions = {}): string {
    const path = operation.replace(/^\w+ /, "").replace(/\{(\w+)\}/g, (_, name: string) => segment(name, params[name]));
    const search = new URLSearchParams();
    for (const [name, given] of Object.entries(query)) {
      for (const value of [given].flat()) if (value !== undefined && value !== null) search.append(name, String(value));
    }
    return baseUrl.replace(/\/$/, "") + path + String(search).replace(/^./, "?$&");
  }

  async function send(operation: string, options: AnyOptions = {}): Promise<Response> {
    const { body, signal } = options;
    const [method] = operation.split(" ");
    const asIs = body === undefined || body instanceof FormData;
    const headers = {
      ...(key && { authorization: `Bearer ${key}` }),
      ...(!asIs && { "content-type": "application/json" }),
      ...(method === "POST" && { "idempotency-key": options.idempotencyKey ?? newIdempotencyKey() }),
    };
    const init = { method, headers, body: asIs ? body : JSON.stringify(body), signal };
    const response = await (request ?? fetch)(url(operation, options), init);
    if (!response.ok) throw new ApiError(await problemIn(response));
    return response;
  }

  async function call(operation: string, given: AnyOptions = {}): Promise<unknown> {
    const options = { ...given, idempotencyKey: given.idempotencyKey ?? newIdempotencyKey() };
    const read = async (): Promise<string> => (await send(operation, options)).text();
    const text = await read().catch((error: unknown) => {
      // Only the reply may have been lost. Files can be gigabytes, so sending those again is the caller's choice.
      const lost = error instanceof TypeError && operation.startsWith("POST") && !(given.body instanceof FormData);
      if (lost) return read();
      throw error;
    });
    return text ? JSON.parse(text) : undefined;
  }

  async function* pages(operation: string, options: AnyOptions = {}): AsyncGenerator<AnyPage> {
    for (let { query } = options, more = true; more; ) {
      const page = (await call(operation, { ...options, query })) as AnyPage;
      query = { ...query, cursor: page.nextCursor };
      more = page.hasMore ?? page.nextCursor !== null;
      yield page;
    }
  }

  async function* items(operation: string, options?: AnyOptions): AsyncGenerator<unknown> {
    for await (const page of pages(operation, options)) yield* page.items;
  }

  function changes({ signal, ...query }: Parameters<Client["changes"]>[0] = {}): AsyncGenerator<AnyPage> {
    return pages("GET /v1/changes", { query, signal });
  }

  // The server's schemas, from which `Client` is inferred, are what check a call and shape its reply.
  return { call, pages, items, changes, send, url } as Client;
}

/** `crypto.randomUUID` is missing from a page that came over plain HTTP. */
export function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** No escape keeps a URL parser from reading dots as a step up, which would call another route. */
function segment(name: string, value = ""): string {
  if (/^\.{0,2}$/.test(value)) throw new TypeError(`params.${name} must be an id, not "${value}".`);
  return encodeURIComponent(value);
}

/** A proxy in front of Lapwing has error pages of its own. */
async function problemIn(response: Response): Promise<Problem> {
  if (response.headers.get("content-type")?.includes("problem+json")) return (await response.json()) as Problem;
  await response.body?.cancel();
  const { status, statusText: title } = response;
  const detail = `The server answered ${status}.`;
  return { type: "about:blank", title, status, code: "unavailable", rule: "unavailable", params: {}, detail };
}
