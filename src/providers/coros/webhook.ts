import { hash } from "node:crypto";
import { z } from "zod";
import { WebhookRefused } from "../errors.ts";
import type { Delivery, Provider, WebhookRequest } from "../provider.ts";
import { isSecret } from "../secrets.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { header } from "../transport.ts";
import { id, readEvent, readLeniently } from "../wire.ts";
import { SUCCESS } from "./api.ts";
import { daysSchema } from "./nights.ts";
import { workoutNotice, workoutSchema } from "./notices.ts";

const pushedSchema = workoutSchema.extend({ openId: id });
const dailySchema = z.object({ openId: id, dailyList: daysSchema });

/** Any other reply has the whole batch sent again, for a day. */
const reply = { message: "ok", result: SUCCESS };

export function createReceiver(settings: Settings, { report }: ProviderContext): Provider["receive"] {
  // An app that was set up without one gets no signature, and the client secret in the headers is the only proof.
  const signingToken = settings.optional("WEBHOOK_SECRET");

  return (request) => {
    // The health check, which carries no credentials.
    if (request.method === "GET") return { news: [], ignored: [], reply };

    const { clientId, clientSecret } = settings;
    if (!isSecret(header(request, "client"), clientId) || !isSecret(header(request, "secret"), clientSecret)) {
      throw new WebhookRefused(401, "The client and secret headers are missing or wrong.");
    }
    if (signingToken && !isSigned(signingToken, request.query)) {
      const advice = "If COROS has no signing token for this app, unset LAPWING_COROS_WEBHOOK_SECRET.";
      // The headers have shown that this is COROS, so the fault is in the settings.
      report?.({
        code: "refusedPush",
        about: "signature",
        message: `A push from COROS was refused for its signature. ${advice}`,
      });
      throw new WebhookRefused(401, "The signature is missing or wrong.");
    }

    const { sportDataList, batchDailyList } = readEvent(request.body);
    if (![sportDataList, batchDailyList].some(Array.isArray)) return { news: [], ignored: ["unknown"], reply };
    const delivery: Delivery = { news: [], ignored: [], reply };
    for (const entry of Array.isArray(sportDataList) ? sportDataList : []) {
      const workout = readLeniently(pushedSchema, entry, "COROS's push", report);
      if (workout) delivery.news.push({ providerUserId: workout.openId, notice: workoutNotice(workout) });
      else delivery.ignored.push("sportData.malformed");
    }
    for (const entry of Array.isArray(batchDailyList) ? batchDailyList : []) {
      const days = readLeniently(dailySchema, entry, "COROS's push", report);
      if (days) delivery.news.push({ providerUserId: days.openId, notice: { about: "night", pushed: days.dailyList } });
      else delivery.ignored.push("dailyData.malformed");
    }
    return delivery;
  };
}

/** The timestamp's age is not judged: a push is sent again for a day, and the signature does not cover the body. */
function isSigned(signingToken: string, { signature, timestamp, nonce }: WebhookRequest["query"]): boolean {
  if (typeof signature !== "string" || !timestamp || !nonce) return false;
  return isSecret(signature.toLowerCase(), hash("sha1", [signingToken, timestamp, nonce].sort().join("")));
}
