import { type BatchResultErrorEntry, QueueDoesNotExist, SQS } from "@aws-sdk/client-sqs";
import { z } from "zod";
import { AWS_HTTP, type AwsAccess, limitStalls } from "../aws.ts";
import { batched, chunks } from "../batch.ts";
import { idOf } from "../ids.ts";
import type { Platform } from "../platform.ts";
import { LANES, type Lane } from "./lanes.ts";
import type { Broker, QueueMessage, Received } from "./queue.ts";

const BATCH = 10;
const LONG_POLL_S = 20;
const LONGEST_HIDDEN_S = 6 * 3600;
/** By name, since SQS's throttling shares its statuses with these. */
const NOT_LET_IN = /AccessDenied|Signature|InvalidClientTokenId|UnrecognizedClient|InvalidSecurity/;

const Body = z.object({ jobId: z.int(), groupKey: z.string() });

export interface SqsPlace extends AwsAccess {
  /** A queue's address is this, a hyphen, its lane and `.fifo`. */
  urlPrefix: string;
  /** Where requests go, if not to the queues' own host. */
  endpoint?: string | undefined;
}

type Call<Entry> = (input: {
  QueueUrl: string;
  Entries: (Entry & { Id: string })[];
}) => Promise<{ Failed?: BatchResultErrorEntry[] | undefined }>;

export function sqsBroker({ urlPrefix, ...access }: SqsPlace, { log, newId }: Pick<Platform, "log" | "newId">): Broker {
  const endpoint = access.endpoint ?? new URL(urlPrefix).origin;
  const sqs = new SQS({ ...access, endpoint, useQueueUrlAsEndpoint: false, requestHandler: AWS_HTTP });
  limitStalls(sqs);
  const urlOf = (lane: Lane): string => `${urlPrefix}-${lane}.fifo`;

  /** Gathers entries into calls of ten. A failure is only logged: the job is in the database, and is sent again. */
  function inTens<Entry>(doing: string, call: Call<Entry>): (lane: Lane, entry: Entry) => Promise<unknown> {
    async function callOnce(lane: Lane, entries: Entry[]): Promise<void> {
      const Entries = entries.map((entry, index) => ({ ...entry, Id: String(index) }));
      const cause = await call({ QueueUrl: urlOf(lane), Entries }).then(
        ({ Failed }) => Failed?.[0]?.Code,
        (error: unknown) => String(error),
      );
      if (cause !== undefined) log.warn({ lane, cause }, `SQS could not ${doing} some messages. No job is lost.`);
    }
    const add = batched(async (items: { lane: Lane; entry: Entry }[]) => {
      const entriesOf = (lane: Lane): Entry[] => items.filter((item) => item.lane === lane).map(({ entry }) => entry);
      await Promise.all(LANES.flatMap((lane) => [...chunks(entriesOf(lane), BATCH)].map((ten) => callOnce(lane, ten))));
      return items;
    });
    return (lane, entry) => add({ lane, entry });
  }

  const send = inTens<{ MessageBody: string; MessageGroupId: string; MessageDeduplicationId: string }>(
    "send",
    (input) => sqs.sendMessageBatch(input),
  );
  const remove = inTens<{ ReceiptHandle: string }>("delete", (input) => sqs.deleteMessageBatch(input));
  const hide = inTens<{ ReceiptHandle: string; VisibilityTimeout: number }>("postpone", (input) =>
    sqs.changeMessageVisibilityBatch(input),
  );
  const hiddenFor = (seconds: number): number => Math.min(Math.max(Math.ceil(seconds), 0), LONGEST_HIDDEN_S);
  let lastSend: Promise<unknown> | undefined;

  function sendOne({ jobId, lane, groupKey }: QueueMessage): void {
    lastSend = send(lane, {
      MessageBody: JSON.stringify({ jobId, groupKey }),
      // A group's key may be longer than SQS allows, or hold characters that it does not.
      MessageGroupId: idOf(groupKey),
      // SQS drops the SDK's own repeats of this send, and never a replay of the same job.
      MessageDeduplicationId: newId(),
    });
  }

  function read(lane: Lane, receipt: string, body: string): Received {
    try {
      return { lane, receipt, ...Body.parse(JSON.parse(body)) };
    } catch {
      log.warn({ lane }, "Dropping a message that Lapwing did not send.");
      return { lane, receipt, jobId: 0, groupKey: "" };
    }
  }

  return {
    dispatch: (tx, messages) => tx.afterCommit(() => messages.forEach(sendOne)),
    flush: async () => void (await lastSend),
    read,
    async receive(lane, { most, hiddenS, signal }) {
      const { Messages = [] } = await sqs.receiveMessage(
        {
          QueueUrl: urlOf(lane),
          MaxNumberOfMessages: Math.min(most, BATCH),
          VisibilityTimeout: hiddenFor(hiddenS),
          WaitTimeSeconds: LONG_POLL_S,
        },
        { abortSignal: signal },
      );
      return Messages.map(({ ReceiptHandle = "", Body = "" }) => read(lane, ReceiptHandle, Body));
    },
    finish: async ({ lane, receipt }) => void (await remove(lane, { ReceiptHandle: receipt })),
    async postpone({ lane, receipt }, seconds) {
      await hide(lane, { ReceiptHandle: receipt, VisibilityTimeout: hiddenFor(seconds) });
    },
    async problems() {
      const abortSignal = AbortSignal.timeout(AWS_HTTP.connectionTimeout);
      const check = (QueueUrl: string): Promise<string[]> =>
        sqs.getQueueAttributes({ QueueUrl }, { abortSignal }).then(
          () => [],
          (error: Error) =>
            problemsIn(error).map((problem) => `LAPWING_SQS_URL_PREFIX leads to ${QueueUrl}, ${problem}`),
        );
      return (await Promise.all(LANES.map(urlOf).map(check))).flat();
    },
    close: () => sqs.destroy(),
  };
}

/** An outage or throttling must not keep a process from starting, since webhooks are stored without SQS. */
function problemsIn(error: Error): string[] {
  if (error instanceof QueueDoesNotExist) return ["which does not exist."];
  if (!NOT_LET_IN.test(error.name)) return [];
  return [`which refuses this process. Check AWS_REGION, the credentials and their policy. ${error}`];
}
