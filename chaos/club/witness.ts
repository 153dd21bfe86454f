import type { Transport } from "../../src/simulator/core/stage.ts";
import type { Copy } from "../model/facts.ts";

export interface Witness {
  follow(copy: Copy, providerUserId: string): void;
  /** Notes, of each webhook that passes, which workout it names and how it was answered. */
  watching(transport: Transport): Transport;
  /** The provider has begun to send this one's file. */
  serving(copy: Copy): void;
  /** Also says whose file the call began to send, if anyone's. */
  servedBy<Result>(call: () => Result): [Result, Copy | undefined];
}

/** Garmin's names for its two webhooks. */
const PARTS = { activities: "summary", activityFiles: "file" } as const;

/** It parses no provider's format: a webhook is about a workout if it holds that workout's id and its owner's. */
export function createWitness(now: () => number): Witness {
  const followed = new Map<string, { copy: Copy; providerUserId: string }>();
  const edits = new Map<Copy, { unanswered: number }>();
  const served: Copy[] = [];

  function sendingEdit(copy: Copy, version: number): void {
    const { unanswered } = edits.get(copy) ?? { unanswered: 0 };
    const comesAlong = version > copy.nameSent && unanswered > 0;
    if (copy.reach.ordersEditsBy === "arrival" && (version < copy.nameSent || comesAlong)) copy.editsCrossed = true;
    edits.set(copy, { unanswered: unanswered + 1 });
    copy.nameSent = Math.max(copy.nameSent, version);
  }

  return {
    follow: (copy, providerUserId) => void followed.set(`${copy.source} ${copy.id}`, { copy, providerUserId }),
    serving(copy) {
      copy.served++;
      served.push(copy);
    },
    servedBy(call) {
      served.length = 0;
      return [call(), served[0]];
    },
    watching: (transport) => async (request) => {
      const { url, body = "" } = request;
      const source = new URL(url).pathname.split("/")[2];
      const words = new Set(body.match(/[\w-]+/g));
      const copies = [...words]
        .flatMap((word) => followed.get(`${source} ${word}`) ?? [])
        .filter(({ providerUserId }) => body.includes(providerUserId))
        .map(({ copy }) => ({ copy, version: copy.names.findLastIndex((name) => words.has(name)) }));
      for (const { copy, version } of copies) if (version > 0) sendingEdit(copy, version);

      const reply = await transport(request);
      for (const { copy, version } of copies) {
        const edit = edits.get(copy);
        if (edit && version > 0) edit.unanswered--;
        if (reply.status !== 200) continue;
        copy.acknowledgedAt.push(now());
        for (const [word, part] of Object.entries(PARTS)) if (words.has(word)) copy.acknowledgedParts.add(part);
        // A summary that is merely sent again does not say that it is newer than the one before.
        if (copy.reach.ordersEditsBy === "arrival" && !words.has("manuallyUpdatedActivities")) continue;
        copy.nameAcknowledged = Math.max(copy.nameAcknowledged, version);
      }
      return reply;
    },
  };
}
