import { recipientsOf } from "../../connections/connections.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import type { NewJob } from "../../jobs/job.ts";
import { batched } from "../../platform/batch.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import type { Delivery, Provider, WebhookRequest } from "../../providers/provider.ts";
import { choicesOf } from "../../recovery/sight.ts";
import { webhookJob } from "../notice-job.ts";
import { holdNotices, type News } from "./held-notices.ts";

/** Resolves only once every notice is durable. Throws `WebhookRefused`, or whatever the storage threw. */
export type Intake = (provider: Provider, request: WebhookRequest) => Promise<Delivery>;

/** The first stop. It calls no provider and decodes nothing. Webhooks that arrive together share one commit. */
export function openIntake(deps: Platform): Intake {
  const store = batched(async (deliveries: News[][]) => {
    await deps.db.transact((tx) => storeNews(deps, tx, deliveries.flat()));
    return deliveries;
  });

  return async (provider, request) => {
    const delivery = provider.receive?.(request) ?? { news: [], ignored: [] };
    if (delivery.news.length > 0) await store(delivery.news.map((news) => ({ provider: provider.name, ...news })));
    deps.counters.add("notices", provider.name, delivery.news.length);
    for (const type of delivery.ignored) deps.counters.add("ignored", `${provider.name} ${asLabel(type)}`);
    return delivery;
  };
}

async function storeNews(deps: Platform, tx: Tx, news: News[]): Promise<void> {
  const keyOf = (user: Omit<News, "notice">): string => `${user.provider} ${user.providerUserId}`;
  const known = await recipientsOf(tx, { userIds: news.map((one) => one.providerUserId) });
  const recipients = new Map(known.map((recipient) => [keyOf(recipient), recipient]));

  const sleepers = news.flatMap((one) => (one.notice.about === "night" && recipients.get(keyOf(one))?.athleteId) || []);
  const consenting = new Set((await choicesOf(tx, sleepers)).map(({ id }) => id));

  const jobs: NewJob[] = [];
  const ofStrangers: News[] = [];
  for (const one of news) {
    const recipient = recipients.get(keyOf(one));
    // Without the athlete's consent nothing of a night is stored, not even that there was one.
    if (one.notice.about === "night" && !(recipient && consenting.has(recipient.athleteId))) continue;
    if (recipient) jobs.push(webhookJob(recipient, one.notice));
    else ofStrangers.push(one);
  }
  await enqueue(deps, tx, jobs);
  await holdNotices(deps, tx, ofStrangers);
}

function asLabel(type: string): string {
  return type.slice(0, 60).replace(/[^\w .:-]/g, "_");
}
