import { stubFit } from "../fit/generate.ts";
import type { LoggedCall } from "./calls.ts";
import type { FaultKind, Faults } from "./faults.ts";
import type { Dialect, Stage } from "./stage.ts";
import { bearerToken, type Call, type CallKind, type Route, type SimReply, type SimRequest } from "./wire.ts";

interface DispatchDeps {
  stage: Stage;
  dialect: Dialect;
  faults: Faults;
  log(call: LoggedCall): void;
  sleep(ms: number): Promise<void>;
}

/** `path` is below the provider's prefix. */
export type Dispatch = (request: SimRequest, path: string, query: URLSearchParams) => Promise<SimReply>;

const DOWNLOAD_FAULTS = ["cut", "corrupt", "stub", "stall"] as const;

const FIREWALL_PAGE: SimReply = {
  status: 403,
  headers: { "content-type": "text/html" },
  body: "<!DOCTYPE html><html><body><h1>403 Forbidden</h1>Request blocked.</body></html>",
};

/** The call has had its effect, and the connection breaks before a byte of the body. */
const LOST_REPLY: SimReply = {
  status: 200,
  headers: {},
  body: "{}",
  interruption: { afterBytes: 0, resumes: async () => false },
};

/** Takes a request to its route, through the log and the injected faults. */
export function createDispatch({ stage, dialect, faults, log, sleep }: DispatchDeps): Dispatch {
  const routes = dialect.routes.map((route) => ({
    route,
    pattern: new RegExp(`^${route.at.replace(/:id|:inner/g, "([^/]+)")}$`),
  }));

  async function answer(route: Route, call: Call, kind: CallKind, userId: string | undefined): Promise<SimReply> {
    if (kind === "consent") return route.answer(call);
    const latency = faults.strike(["latency"], userId, kind);
    if (latency) await sleep(latency.ms ?? 300);

    const fault = faults.strike(refusalsOf(kind), userId, kind);
    if (fault?.kind === "error") return dialect.refusals.error(fault.status ?? 503);
    if (fault?.kind === "throttle") return dialect.refusals.throttle();
    if (fault?.kind === "quota") return dialect.refusals.quota();
    if (fault?.kind === "firewall") return FIREWALL_PAGE;
    if (fault) return kind === "refresh" ? dialect.refusals.refuseRefresh() : dialect.refusals.revoked(call);

    const reply = garble(await route.answer(call), userId, kind);
    if (kind === "planWrite" && faults.strike(["loseReply"], userId, kind)) return LOST_REPLY;
    return reply.status === 200 && (kind === "download" || kind === "streams") ? damage(reply, userId, kind) : reply;
  }

  function garble(reply: SimReply, userId: string | undefined, kind: CallKind): SimReply {
    if (reply.status !== 200 || typeof reply.body !== "string") return reply;
    const fault = faults.strike(["garble"], userId, kind);
    return fault ? { ...reply, body: garbled(reply.body, fault.field ?? "") } : reply;
  }

  // After the route has run, so that a spoilt download uses up a single-use URL.
  function damage(reply: SimReply, userId: string | undefined, kind: CallKind): SimReply {
    const fault = faults.strike(DOWNLOAD_FAULTS, userId, kind);
    if (!fault) return reply;
    if (fault.kind === "stub") return { ...reply, body: kind === "download" ? stubFit(stage.now()) : "{}" };
    const body = Buffer.from(reply.body);
    const half = body.length >> 1;
    if (fault.kind === "corrupt") {
      for (let at = half; at < Math.min(body.length, half + 64); at++) body[at] = ~body.readUInt8(at);
      return { ...reply, body };
    }
    const resumes = async (): Promise<boolean> => fault.kind === "stall" && fault.cleared.then(() => true);
    return { ...reply, body, interruption: { afterBytes: half, resumes } };
  }

  return async ({ method, headers = {}, body = "", bytes = Buffer.from(body) }, path, query) => {
    const line = `${method} ${path}`;
    const found = routes.find(({ pattern }) => pattern.test(line));
    if (!found) return dialect.refusals.error(404);
    const isForm = headers["content-type"]?.startsWith("application/x-www-form-urlencoded");
    const form = new URLSearchParams(isForm ? body : "");
    const [, id = "", innerId = ""] = found.pattern.exec(line) ?? [];
    const call = { headers, query, form, body, bytes, id, innerId };
    const kind = typeof found.route.kind === "string" ? found.route.kind : found.route.kind(call);
    const token =
      bearerToken(call) || (headers.token ?? form.get("refresh_token") ?? form.get("token") ?? query.get("token"));
    const providerUserId = found.route.userOf?.(call) ?? dialect.grants.ownerOf(token ?? "")?.id;

    const logged: LoggedCall = { kind, method, path, providerUserId, at: stage.now() };
    log(logged);
    const reply = await answer(found.route, call, kind, providerUserId);
    logged.status = reply.status;
    return reply;
  };
}

/** Token endpoints have no quota, and the app's own calls have no user's token to reject. */
function refusalsOf(kind: CallKind): FaultKind[] {
  if (kind === "refresh") return ["error", "throttle", "firewall", "revoked", "refuseRefresh"];
  if (kind === "token" || kind === "subscription") return ["error", "throttle", "firewall"];
  return ["error", "throttle", "firewall", "quota", "revoked"];
}

/** Wraps each plain value of the field in an object. It works on the text, so that long ids keep their digits. */
function garbled(json: string, field: string): string {
  return json.replace(/"([^"]+)":("[^"]*"|[\w.-]+)/g, (pair, name, value) =>
    name === field ? `"${name}":{"value":${value}}` : pair,
  );
}
