import { setTimeout as sleep } from "node:timers/promises";
import { Agent, request as send } from "undici";
import { type RunningProvider, runProvider, type SimProvider, type SimUser } from "./core/provider.ts";
import { NO_LIMIT } from "./core/rate-windows.ts";
import type { Transport } from "./core/stage.ts";
import { json } from "./core/wire.ts";
import { type ControlsOf, DIALECTS, PROVIDER_NAMES, type ProviderName } from "./providers.ts";
import { fetchThrough, type Handler, listen } from "./server.ts";

export interface SimulatorOptions {
  /** Unix milliseconds. Token expiry, rate windows, URL life and retries all read it. */
  now?: () => number;
  seed?: number;
  /** False lifts every provider's rate limits, for a benchmark or a demo. */
  rateLimits?: boolean;
  /** How a `latency` fault waits. Real time by default. */
  sleep?: (ms: number) => Promise<void>;
  /** Answers the paths that belong to no provider. */
  fallback?: (simulator: Simulator) => Handler;
}

export interface ConsentChoice {
  user: SimUser;
  allow?: boolean;
  /** The boxes to leave ticked. All of them by default. */
  scopes?: string[];
  /** Without `scopes`, leaves the boxes as the page has them. */
  asOffered?: boolean;
}

export interface Simulator {
  url: string;
  /** The `LAPWING_*` variables that point Lapwing at these providers, by default at all, and at any that is on without them. */
  settings(providerNames?: readonly string[]): Record<string, string>;
  /** Webhooks go to Lapwing at this address: over HTTP, or through `transport`. */
  deliverTo(lapwingBaseUrl: string, transport?: Transport): void;
  provider<Name extends ProviderName>(name: Name): SimProvider & ControlsOf<Name>;
  provider(name: string): SimProvider;
  /** Answers a consent page as a person would. Gives the address that their browser is sent to. */
  consent(authorizeUrl: string | URL, choice: ConsentChoice): Promise<URL>;
  /** Sends the retries, delayed webhooks and history whose time has come. */
  deliverDue(): Promise<void>;
  /** Request in, reply out, with no socket. */
  handle: Handler;
  fetch: typeof fetch;
  close(): Promise<void>;
}

const DELIVERY_POLL_MS = 50;
const LONGEST_WAIT_MS = 30_000;

/** Serves every provider under its own prefix, and delivers due webhooks by itself. */
export async function startSimulator(
  options: SimulatorOptions & { port?: number; host?: string } = {},
): Promise<Simulator> {
  // The simulator needs its address, which is known only once the server listens.
  const server = await listen(options.host ?? "127.0.0.1", options.port ?? 0, (request) => simulator.handle(request));
  const simulator = createSimulator({ ...options, url: server.url });
  let delivering = false;
  const poll = setInterval(async () => {
    if (delivering) return;
    delivering = true;
    await simulator.deliverDue();
    delivering = false;
  }, DELIVERY_POLL_MS).unref();
  return {
    ...simulator,
    async close() {
      clearInterval(poll);
      await Promise.all([simulator.close(), server.close()]);
    },
  };
}

/** With no server and no timer: nothing happens unless the caller makes it, so a seed replays exactly. */
export function createSimulator(options: SimulatorOptions & { url?: string } = {}): Simulator {
  const { url = "https://simulator.invalid", now = Date.now, seed = 1 } = options;
  const agent = new Agent({ connections: 256, headersTimeout: LONGEST_WAIT_MS, bodyTimeout: LONGEST_WAIT_MS });
  const overHttp: Transport = async ({ url: target, ...request }) => {
    const reply = await send(target, { ...request, dispatcher: agent });
    return { status: reply.statusCode, body: await reply.body.text() };
  };
  let receiver: { url?: string; transport: Transport } = { transport: overHttp };
  const world = {
    url,
    now,
    seed,
    sleep: options.sleep ?? sleep,
    receiverUrl: () => receiver.url,
    transport: ((request) => receiver.transport(request).catch(() => ({ status: 0 }))) satisfies Transport,
  };
  const providers = new Map<string, RunningProvider>(
    PROVIDER_NAMES.map((name) => [name, runProvider<object>(name, DIALECTS[name], world)]),
  );
  if (options.rateLimits === false) {
    for (const { controls } of providers.values()) {
      controls.setLimits(Object.fromEntries(controls.limits().map(({ name }) => [name, NO_LIMIT])));
    }
  }

  function running(name: string): RunningProvider {
    const provider = providers.get(name);
    if (!provider) throw new RangeError(`The simulator has no provider "${name}". Use ${PROVIDER_NAMES.join(", ")}.`);
    return provider;
  }

  const handle: Handler = async (request) => {
    const { pathname, searchParams } = new URL(request.url, url);
    const name = pathname.split("/", 2)[1] ?? "";
    const provider = providers.get(name);
    if (provider) return provider.dispatch(request, pathname.slice(name.length + 1), searchParams);
    return fallback?.(request) ?? json(404, { message: `Paths begin with one of /${PROVIDER_NAMES.join(", /")}.` });
  };

  const simulator: Simulator = {
    url,
    handle,
    fetch: fetchThrough(handle),
    settings: (names = PROVIDER_NAMES) =>
      Object.assign(
        {},
        ...names.map((name) => running(name).settings(true)),
        ...PROVIDER_NAMES.map((name) => running(name).settings(false)),
      ),
    deliverTo(lapwingBaseUrl, transport = overHttp) {
      receiver = { url: lapwingBaseUrl.replace(/\/$/, ""), transport };
    },
    // Each name was started with its own dialect, which the map's type cannot say.
    provider: ((name: string) => running(name).controls) as Simulator["provider"],
    consent: (authorizeUrl, choice) => answerConsent(simulator.fetch, authorizeUrl, choice),
    async deliverDue() {
      for (const provider of providers.values()) await provider.deliverDue();
    },
    async close() {
      for (const { controls } of providers.values()) controls.clearFaults();
      await agent.destroy();
    },
  };
  const fallback = options.fallback?.(simulator);
  return simulator;
}

async function answerConsent(browse: typeof fetch, url: string | URL, choice: ConsentChoice): Promise<URL> {
  const shown = await (await browse(url)).text();
  const offered = Array.from(shown.matchAll(/name="scope" value="([^"]*)"[^>]*/g))
    .filter(([box]) => !choice.asOffered || box.includes("checked"))
    .map(([, scope = ""]) => scope);
  const body = new URLSearchParams({
    user: choice.user.providerUserId,
    decision: choice.allow === false ? "deny" : "allow",
  });
  for (const scope of choice.scopes ?? offered) body.append("scope", scope);
  const reply = await browse(url, { method: "POST", body });
  const location = reply.headers.get("location");
  if (location) return new URL(location);
  throw new Error(`The consent page answered ${reply.status}: ${/<p>(.*?)<\/p>/.exec(await reply.text())?.[1] ?? url}`);
}
