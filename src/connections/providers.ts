import { z } from "zod";
import { iso, isoOrNull } from "../platform/clock.ts";
import { type Provider, takesConsent } from "../providers/provider.ts";
import { windowsOf } from "./budget.ts";
import { checkEveryMs } from "./checks.ts";
import { HISTORY_DAYS } from "./connect.ts";
import type { ConnectionDeps } from "./deps.ts";
import { type Diagnosis, diagnoseProvider, healthOf } from "./diagnosis.ts";
import { MissedPeriod, missedPeriodsOf } from "./downtime.ts";
import { type ProviderState, providerStates } from "./provider-state.ts";
import { SurpriseView, surprisesFrom } from "./surprises.ts";
import { Health } from "./view.ts";

export const ProviderView = z
  .object({
    name: z.string(),
    label: z.string(),
    historyDays: z.int().describe("How many days of past workouts a new connection can count on."),
    reconciles: z.boolean().describe("Whether it can be asked for workouts that its webhooks missed."),
    erasesOnDisconnect: z.boolean(),
    connectsBy: z
      .array(z.enum(["consent", "key", "operatorKey"]))
      .describe("By a connect link, by a person's `apiKey`, or by the operator's own key in the settings."),
    keyUrl: z.string().nullable().describe("The page on which a key is made."),
  })
  .meta({ id: "Provider" });
export type ProviderView = z.infer<typeof ProviderView>;

export function providersOnOffer({ providers }: ConnectionDeps): ProviderView[] {
  return [...providers.values()].map(offerOf);
}

function offerOf({ name, label, history, reconciliation, eraseOnDisconnect, grants }: Provider): ProviderView {
  const historyDays = Math.min(history.reachDays ?? HISTORY_DAYS, HISTORY_DAYS);
  const connectsBy: ProviderView["connectsBy"] = takesConsent(grants) ? ["consent"] : [];
  if (grants.key) connectsBy.push(grants.key.from === "person" ? "key" : "operatorKey");
  return {
    name,
    label,
    historyDays,
    reconciles: reconciliation !== null,
    erasesOnDisconnect: eraseOnDisconnect,
    connectsBy,
    keyUrl: grants.key?.madeAt ?? null,
  };
}

export const ProviderHealth = ProviderView.extend({
  health: Health,
  lastFailure: z.string().nullable().describe("Set while every call is failing."),
  lastFailureAt: z.iso.datetime().nullable(),
  missedPeriods: z.array(MissedPeriod).describe("Downtime that it would not give. Resend each from its portal."),
  connections: z.int(),
  pausedConnections: z.int(),
  checkEveryS: z.number().describe("How often each connection is checked."),
  budgets: z
    .array(z.object({ name: z.string(), limit: z.number(), used: z.number(), resetsAt: z.iso.datetime().nullable() }))
    .describe("As its replies last stated them, or as Lapwing has counted where they state none."),
  backgroundHeldUntil: z.iso.datetime().nullable().describe("History and checks wait until then."),
  subscription: z
    .object({ state: z.enum(["active", "inactive", "missing", "elsewhere", "unknown"]), message: z.string() })
    .nullable()
    .describe("Null until it has been checked."),
  surprises: z.array(SurpriseView).describe("What Lapwing has had to work around in the last week, newest first."),
}).meta({ id: "ProviderHealth" });
export type ProviderHealth = z.infer<typeof ProviderHealth>;

/** No one connection is blamed for a few failures, but the operator should not see them beside "healthy". */
function shortOfAnOutage(state: ProviderState | undefined): Diagnosis {
  return state?.failure ? { code: "callsFailing", since: state.failingSince } : { code: "ok" };
}

export async function providerHealth(deps: ConnectionDeps): Promise<ProviderHealth[]> {
  const now = deps.clock.now();
  const states = await providerStates(deps.db);
  const missed = await missedPeriodsOf(deps.db, now);
  const counts = await deps.db
    .selectFrom("connections")
    .innerJoin("capabilities", "capabilities.connectionId", "connections.id")
    .where("capabilities.name", "=", "workouts")
    .select(({ fn }) => ["provider", fn.countAll<number>().as("all"), fn.count<number>("trouble").as("paused")])
    .groupBy("provider")
    .execute();

  const surprises = new Map<string, SurpriseView[]>();
  for (const provider of deps.providers.values()) surprises.set(provider.name, await surprisesFrom(deps, provider));

  return [...deps.providers.values()].map((provider) => {
    const { name } = provider;
    const state = states.get(name);
    const { all = 0, paused = 0 } = counts.find((row) => row.provider === name) ?? {};
    const heldUntil = Math.max(state?.liveHeldUntil ?? 0, state?.bulkHeldUntil ?? 0);
    return {
      ...offerOf(provider),
      health: healthOf(name, diagnoseProvider(deps, name, state) ?? shortOfAnOutage(state)),
      lastFailure: state?.failureNote ?? null,
      lastFailureAt: isoOrNull(state?.failedAt ?? null),
      missedPeriods: provider.reconciliation ? [] : (missed.get(name) ?? []),
      connections: all,
      pausedConnections: paused,
      checkEveryS:
        (takesConsent(provider.grants) ? checkEveryMs(provider, all) : checkEveryMs(provider, 1, true)) / 1000,
      budgets: windowsOf(provider, state?.windows ?? null).map(({ name, limit, used, resetsAt }) =>
        resetsAt > now ? { name, limit, used, resetsAt: iso(resetsAt) } : { name, limit, used: 0, resetsAt: null },
      ),
      backgroundHeldUntil: isoOrNull(heldUntil > now ? heldUntil : null),
      surprises: surprises.get(name) ?? [],
      subscription: state?.subscriptionState
        ? { state: state.subscriptionState, message: state.subscriptionNote ?? "" }
        : null,
    };
  });
}
