import { loadCallContext } from "../connections/call-context.ts";
import { callWithToken } from "../connections/call-with-token.ts";
import { confirmGrant } from "../connections/confirm-grant.ts";
import { type Connection, sourceOf } from "../connections/connections.ts";
import type { ConnectionDeps } from "../connections/deps.ts";
import { addressesOf } from "../connections/subscriptions.ts";
import { surprisesFrom } from "../connections/surprises.ts";
import { UnreadableFile } from "../formats/errors.ts";
import { readWorkout } from "../formats/read.ts";
import { EndJob } from "../jobs/outcome.ts";
import { DAY, MINUTE } from "../platform/clock.ts";
import { ProviderError } from "../providers/errors.ts";
import type { Page, Pager, Provider } from "../providers/provider.ts";
import type { Session } from "../providers/session.ts";
import type { Json } from "../vocabulary/notice.ts";
import { CHANNELS } from "../vocabulary/workout.ts";

/** A message holds counts, statuses and the names of fields, and never an id, a name, a date or a figure of the athlete's. */
interface CheckStep {
  verdict: "ok" | "note" | "fail";
  topic: string;
  message: string;
}

type Tell = (step: CheckStep) => void;
type AsAthlete = <Result>(call: (session: Session) => Promise<Result>) => Promise<Result>;

const LISTED_DAYS = 30;
const MOST_PAGES = 3;

/**
 * Makes the calls that syncing makes, for one connection, and tells of each. It changes nothing at the provider, stores
 * no workout and pauses nothing. A token that must be renewed is, and the new one is kept.
 */
export async function checkProvider(
  deps: ConnectionDeps,
  provider: Provider,
  connectionId: string | undefined,
  tell: Tell,
): Promise<void> {
  const connection = await connectionToCheck(deps, provider, connectionId);
  await attempt("webhooks", tell, async () => {
    if (!provider.subscription)
      return tell({ verdict: "ok", topic: "webhooks", message: "None is needed: it is polled." });
    const { state, message } = await provider.subscription.check(addressesOf(deps, provider.name));
    tell({ verdict: state === "active" ? "ok" : state === "unknown" ? "note" : "fail", topic: "webhooks", message });
  });
  if (connection) await checkCalls(deps, provider, connection, tell);
  else tell({ verdict: "note", topic: "grant", message: "No athlete is connected. Connect one, and run this again." });

  for (const { code, message } of await surprisesFrom(deps, provider)) {
    tell({ verdict: code === "refusedHost" ? "fail" : "note", topic: "replies", message });
  }
}

async function connectionToCheck(
  deps: ConnectionDeps,
  provider: Provider,
  id?: string,
): Promise<Connection | undefined> {
  const all = deps.db.selectFrom("connections").selectAll().where("provider", "=", provider.name);
  if (id === undefined) return all.orderBy("connectedAt", "desc").limit(1).executeTakeFirst();
  const named = await all.where("id", "=", id).executeTakeFirst();
  if (!named)
    throw new Error(`${provider.label} has no connection with that id. See GET /v1/athletes/{id}/connections.`);
  return named;
}

async function checkCalls(deps: ConnectionDeps, provider: Provider, connection: Connection, tell: Tell): Promise<void> {
  const ok = (topic: string, message: string): void => tell({ verdict: "ok", topic, message });
  const note = (topic: string, message: string): void => tell({ verdict: "note", topic, message });
  const asAthlete: AsAthlete = async (call) => {
    const context = await loadCallContext(deps, { ...sourceOf(connection), capability: "workouts" }, "live");
    const result = await callWithToken(deps, context, (_provider, session) => call(session));
    if (context.connection.tokensId !== connection.tokensId) ok("token", "It was renewed.");
    connection = context.connection;
    return result;
  };

  const granted = await attempt("grant", tell, () =>
    asAthlete((session) => confirmGrant(provider, session)).then(() => true),
  );
  if (!granted) return;
  ok("grant", "The athlete's grant stands, and covers workouts.");

  const pager = provider.reconciliation?.page;
  if (!pager) return note("list", `${provider.label} cannot be asked for workouts: they come only by webhook.`);
  const page = await attempt("list", tell, () => firstListed(deps, pager, asAthlete));
  if (!page) return;
  const { notices: listed, withheld = [] } = page;
  ok("list", `Workouts on the first page that has any: ${new Set(listed.map(({ itemId }) => itemId)).size}.`);
  if (withheld.length > 0) {
    const origins = [...new Set(withheld.map(({ origin }) => origin))].join(", ");
    note("list", `${provider.label} may not pass on ${withheld.length} more, which it has from ${origins}.`);
  }
  const newest = listed.find(({ part, singleUse }) => part === "file" && !singleUse);
  if (!newest)
    return note("file", `None with a file is listed for the last ${LISTED_DAYS} days. Record one, and run this again.`);
  const stated = Object.entries(newest.summary ?? {}).flatMap(([field, value]) => (value === null ? [] : field));
  ok("summary", `The newest has ${stated.join(", ") || "none"}.`);

  const fetched = await attempt("file", tell, () =>
    asAthlete((session) => provider.fetch(session, newest, { last: true })),
  );
  if (!fetched) return;
  if (fetched.found === "deleted") return note("file", "The newest workout is listed, but is said to be gone.");
  if (fetched.found !== "file") return note("file", fetched.why);
  for (const original of fetched.originals) {
    ok("file", `${Math.ceil(original.length / 1000)} kB came.`);
    await attempt("decode", tell, async () => {
      const { format, legs, damaged } = await (provider.decode ?? readWorkout)(original);
      const channels = CHANNELS.filter((channel) => legs.some(({ streams }) => streams[channel]));
      const read = `Read as ${format}. Legs: ${legs.length}. Samples of: ${channels.join(", ") || "nothing"}.`;
      tell({ verdict: damaged ? "note" : "ok", topic: "decode", message: damaged ? `${read} It is damaged.` : read });
    });
  }
}

async function firstListed({ clock }: ConnectionDeps, pager: Pager, asAthlete: AsAthlete): Promise<Page> {
  const period = { from: clock.now() - LISTED_DAYS * DAY, to: clock.now() + MINUTE };
  let cursor: Json | null = null;
  for (let pages = 1; ; pages++) {
    const page = await asAthlete((session) => pager(session, period, cursor));
    if (page.notices.length > 0 || page.next === null || pages === MOST_PAGES) return page;
    cursor = page.next;
  }
}

async function attempt<Result>(topic: string, tell: Tell, work: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    tell({ verdict: "fail", topic, message: safeAccountOf(error) });
    return undefined;
  }
}

/** Only our own errors are known to quote nothing that was sent or received. */
function safeAccountOf(error: unknown): string {
  if (error instanceof ProviderError) return `${error.message} (${error.trouble.kind})`;
  if (error instanceof EndJob) return error.message;
  if (error instanceof UnreadableFile) return `The file could not be read. (${error.reason})`;
  const place = error instanceof Error && /([\w-]+\.[cm]?[jt]s:\d+):\d+\)?$/m.exec(error.stack ?? "")?.[1];
  return `Lapwing itself failed${place ? ` at ${place}` : ""}.`;
}
