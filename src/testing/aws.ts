import { S3 } from "@aws-sdk/client-s3";
import { SQS } from "@aws-sdk/client-sqs";
import { onTestFinished } from "vitest";
import { type Clock, SECOND } from "../platform/clock.ts";
import { LANES, type Lane } from "../platform/queue/lanes.ts";

export interface FakeAws {
  /** The settings that choose it. */
  env: Record<string, string>;
  sqs: SQS;
  s3: S3;
  queueUrl(lane: Lane): string;
  /** Operations, such as `SendMessageBatch`, that are refused while they are in here, each with the error's name. */
  refusing: Map<string, string>;
  /** Every SQS request so far. */
  calls: { operation: string; input: SqsInput }[];
  /** fauxqs goes by the real time. This shows again the messages whose time has come by the test's clock. */
  reveal(now: number): Promise<void>;
}

interface SqsInput {
  QueueUrl: string;
  VisibilityTimeout?: number;
  Entries?: { ReceiptHandle?: string; VisibilityTimeout?: number; MessageBody?: string }[];
}

const ACCESS = { region: "us-east-1", credentials: { accessKeyId: "test", secretAccessKey: "test" } };

/** SQS and S3 on loopback, with a queue for each lane and a bucket, until the test ends or what `whenOver` is given is called. */
export async function startAws(
  clock: Pick<Clock, "now">,
  whenOver: (stop: () => Promise<void>) => void = onTestFinished,
): Promise<FakeAws> {
  process.env.AWS_EC2_METADATA_DISABLED = "true";
  const server = (await import("fauxqs")).buildApp({ logger: false });
  const refusing = new Map<string, string>();
  const calls: FakeAws["calls"] = [];
  const hidden = new Map<string, { QueueUrl: string; until: number }>();
  const lastInLine = new Map<string, Promise<void>>();
  const leaveLine = new WeakMap<object, () => void>();
  const operationOf = (target: unknown): string => String(target ?? "").replace("AmazonSQS.", "");

  server.addHook("preHandler", async (request, reply) => {
    const operation = operationOf(request.headers["x-amz-target"]);
    if (!operation) return;
    const input = request.body as SqsInput;
    calls.push({ operation, input });
    const __type = refusing.get(operation);
    if (__type) return reply.status(400).send({ __type, message: "Refused by the test." });
    if (operation === "ReceiveMessage") {
      // fauxqs wakes every receiver for each message, and any may win. Let in one at a time, they take turns.
      const ahead = lastInLine.get(input.QueueUrl);
      lastInLine.set(input.QueueUrl, new Promise((resolve) => leaveLine.set(request, resolve)));
      await ahead;
      if (request.socket.destroyed) return reply.send({});
    }
    for (const { ReceiptHandle = "", VisibilityTimeout } of input.Entries ?? []) {
      if (VisibilityTimeout) hide(input.QueueUrl, ReceiptHandle, VisibilityTimeout);
      else hidden.delete(ReceiptHandle);
    }
  });
  server.addHook("onSend", async (request, _reply, payload) => {
    if (operationOf(request.headers["x-amz-target"]) !== "ReceiveMessage") return payload;
    const { QueueUrl, VisibilityTimeout = 30 } = request.body as SqsInput;
    const { Messages = [] } = JSON.parse(String(payload));
    for (const { ReceiptHandle } of Messages) hide(QueueUrl, ReceiptHandle, VisibilityTimeout);
    leaveLine.get(request)?.();
    return payload;
  });
  function hide(QueueUrl: string, receipt: string, seconds: number): void {
    hidden.set(receipt, { QueueUrl, until: clock.now() + seconds * SECOND });
  }

  const endpoint = await server.listen({ host: "127.0.0.1", port: 0 });
  const sqs = new SQS({ ...ACCESS, endpoint, useQueueUrlAsEndpoint: false });
  const s3 = new S3({ ...ACCESS, endpoint, forcePathStyle: true });
  whenOver(async () => {
    sqs.destroy();
    s3.destroy();
    await server.close();
  });
  await s3.createBucket({ Bucket: "lapwing" });
  let prefix = "";
  for (const lane of LANES) {
    const { QueueUrl = "" } = await sqs.createQueue({
      QueueName: `lapwing-${lane}.fifo`,
      Attributes: { FifoQueue: "true" },
    });
    prefix = QueueUrl.replace(`-${lane}.fifo`, "");
  }

  return {
    env: {
      LAPWING_SQS_URL_PREFIX: prefix,
      LAPWING_SQS_ENDPOINT: endpoint,
      LAPWING_S3_BUCKET: "lapwing",
      LAPWING_S3_ENDPOINT: endpoint,
      AWS_REGION: ACCESS.region,
      AWS_ACCESS_KEY_ID: ACCESS.credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: ACCESS.credentials.secretAccessKey,
      AWS_EC2_METADATA_DISABLED: "true",
    },
    sqs,
    s3,
    queueUrl: (lane) => `${prefix}-${lane}.fifo`,
    refusing,
    calls,
    async reveal(now) {
      // SQS counts whole seconds, so a message may be hidden up to one longer than its job waits.
      for (const [ReceiptHandle, { QueueUrl }] of [...hidden].filter(([, { until }]) => until < now + SECOND)) {
        hidden.delete(ReceiptHandle);
        // It may have been deleted meanwhile.
        await sqs.changeMessageVisibility({ QueueUrl, ReceiptHandle, VisibilityTimeout: 0 }).catch(() => {});
      }
    },
  };
}
