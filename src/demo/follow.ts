import { Readable } from "node:stream";
import { forgetQueueKeys } from "../jobs/queries.ts";
import { type ImportedFile, listImportedFiles } from "../sync/imports/imports.ts";
import { receiveFiles } from "../sync/imports/receive.ts";
import { type Journey, listJourneys } from "../sync/journeys/journeys.ts";
import type { Member, Rig } from "./club.ts";
import type { Copy, Followed } from "./state.ts";
import { recordRun } from "./today.ts";

const RECENT = { limit: 50 };

/** Where to look for what became of a run. It holds no result: those are read from Lapwing each time. */
export interface Trail {
  athleteId: string;
  items: { source: string; itemId: string }[];
  webhooks: { sentAs: Copy["sentAs"]; accepted: boolean; journeyIds: string[] }[];
  importId?: string;
}

/** Finishes a run. With `fiveTimes`, four more copies follow, by roads that lead to each of the gates. */
export async function sendRun(rig: Rig, member: Member, fiveTimes: boolean): Promise<Trail> {
  const { deps } = rig;
  const { athleteId, provider } = member;
  const workout = recordRun(rig, member);
  const webhooks = provider.webhooksFor(workout);
  const trail: Trail = { athleteId, items: [], webhooks: [] };

  async function send(sentAs: Copy["sentAs"]): Promise<void> {
    const [newest] = (await listJourneys(deps.db, athleteId, { limit: 1 })).items;
    const statuses = await provider.send(webhooks);
    const { items } = await listJourneys(deps.db, athleteId, RECENT);
    const begun = items.filter(({ id, source }) => source === provider.name && Number(id) > Number(newest?.id ?? 0));
    trail.items.push(...begun.map(({ source, sourceId }) => ({ source, itemId: sourceId })));
    const accepted = statuses.length > 0 && statuses.every((status) => status >= 200 && status < 300);
    trail.webhooks.push({ sentAs, accepted, journeyIds: begun.map(({ id }) => id) });
  }

  await send("webhook");
  if (!fiveTimes) return trail;
  await send("sameWebhook");
  await send("sameWebhook");
  // The queue remembers a message for five minutes, which no visitor would wait out.
  await deps.db.transact(forgetQueueKeys);
  await send("lateWebhook");
  await rig.settle();
  const file = { name: "the-same-run.fit", content: Readable.from(Buffer.from(workout.file())) };
  return { ...trail, importId: (await receiveFiles(deps, athleteId, [file])).id };
}

export async function readTrail({ deps: { db } }: Rig, trail: Trail): Promise<Followed> {
  const { athleteId, items, webhooks, importId } = trail;
  const journeys = items.length > 0 ? (await listJourneys(db, athleteId, { ...RECENT, items })).items : [];
  const uploads = importId ? (await listImportedFiles(db, importId, { limit: 1 })).items : [];
  const among = (ids: string[] = []): Journey[] => journeys.filter(({ id }) => ids.includes(id));

  const copies: Copy[] = [];
  for (const { sentAs, accepted, journeyIds } of webhooks) {
    const fate = accepted ? fateOfWebhook(among(journeyIds)) : "failed";
    const again = fate === "stored" && copies.some((copy) => copy.fate === "stored");
    copies.push({ sentAs, fate: again ? "reread" : fate });
  }
  if (importId) copies.push({ sentAs: "upload", fate: UPLOAD_FATES[uploads[0]?.result ?? "queued"] });
  const activities = new Set([...journeys, ...uploads].flatMap(({ activityId }) => activityId ?? [])).size;
  return { athleteId, copies, journey: among(webhooks[0]?.journeyIds)[0] ?? null, activities };
}

function fateOfWebhook(journeys: Journey[]): Copy["fate"] {
  const states = journeys.map(({ state }) => state);
  // Accepted, and yet no job was written.
  if (states.length === 0) return "queue";
  if (states.some((state) => ["queued", "retrying", "waiting"].includes(state))) return "pending";
  if (states.some((state) => state === "dead" || state === "dropped")) return "failed";
  return states.every((state) => state === "duplicate") ? "registry" : "stored";
}

const UPLOAD_FATES: Record<ImportedFile["result"], Copy["fate"]> = {
  queued: "pending",
  imported: "stored",
  joined: "matching",
  updated: "registry",
  duplicate: "registry",
  deleted: "matching",
  skipped: "failed",
  failed: "failed",
};
