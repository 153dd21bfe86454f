import { setMaxListeners } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Lambda, SqsEvent } from "../lambda.ts";
import { MINUTE } from "../platform/clock.ts";
import { LANES, type Lane } from "../platform/queue/lanes.ts";
import type { Received } from "../platform/queue/queue.ts";

export const BUNDLE = join(import.meta.dirname, "../../deploy/aws/bundle/index.mjs");

/** The function as it is deployed, which `npm run build` makes. */
export async function loadBundle(): Promise<typeof import("../lambda.ts")> {
  // Node's own loader, since the test runner's would first transform it all.
  return createRequire(import.meta.url)(BUNDLE);
}

/** An event as Lambda makes it. A message's receipt serves as its id. */
export function sqsEvent(messages: Received[]): SqsEvent {
  return {
    Records: messages.map(({ lane, receipt, jobId, groupKey }) => ({
      messageId: `id-${receipt}`,
      receiptHandle: receipt,
      body: JSON.stringify({ jobId, groupKey }),
      eventSourceARN: `arn:aws:sqs:us-east-1:000000000000:lapwing-${lane}.fifo`,
    })),
  };
}

/** Stands in for the event source mapping: it receives, invokes, and deletes what is not reported as failed. */
export function feedLambda({ broker, handler, close }: Lambda): { idle(): Promise<void>; stop(): Promise<void> } {
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const invocations = new Set<Promise<void>>();

  async function invoke(messages: Received[]): Promise<void> {
    const { batchItemFailures } = await handler(sqsEvent(messages), { getRemainingTimeInMillis: () => 5 * MINUTE });
    const failed = batchItemFailures.map(({ itemIdentifier }) => itemIdentifier);
    await Promise.all(messages.map((one) => failed.includes(`id-${one.receipt}`) || broker?.finish(one)));
  }

  async function poll(lane: Lane): Promise<void> {
    while (broker && !signal.aborted) {
      const messages = await broker.receive(lane, { most: 10, hiddenS: 30, signal }).catch(() => []);
      if (messages.length === 0) continue;
      const invocation = invoke(messages).finally(() => invocations.delete(invocation));
      invocations.add(invocation);
    }
  }

  const pollers = LANES.map(poll);
  const idle = async (): Promise<void> => void (await Promise.all(invocations));
  return {
    idle,
    async stop() {
      stopping.abort();
      await Promise.all(pollers).then(idle).then(close);
    },
  };
}
