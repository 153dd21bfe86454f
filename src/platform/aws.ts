import { Readable } from "node:stream";
import type { S3 } from "@aws-sdk/client-s3";
import type { SQS } from "@aws-sdk/client-sqs";
import { SECOND } from "./clock.ts";

export interface AwsAccess {
  region: string;
  /** Without them the SDK looks in its usual places, such as the machine's role. */
  credentials?: { accessKeyId: string; secretAccessKey: string; sessionToken?: string | undefined } | undefined;
}

/** The SDK sets no time limit of its own, and has too few sockets for a full lane. */
export const AWS_HTTP = {
  connectionTimeout: 10 * SECOND,
  requestTimeout: 60 * SECOND,
  throwOnRequestTimeout: true,
  httpAgent: { maxSockets: 256 },
  httpsAgent: { maxSockets: 256 },
};

/** The SDK's time limit ends with a reply's headers. This one fails a body that stops coming, however long it is. */
export function limitStalls(client: S3 | SQS, patienceMs = AWS_HTTP.requestTimeout): void {
  // The two stacks differ only in the types of their commands, which this does not touch.
  (client as S3).middlewareStack.add(
    (next) => async (request) => {
      const result = await next(request);
      const reply = result.response as { body: Readable };
      reply.body = impatient(reply.body, patienceMs);
      return result;
    },
    { step: "deserialize", priority: "low" },
  );
}

/** Only time spent waiting for the server counts, so a slow reader is never cut off. */
function impatient(body: Readable, patienceMs: number): Readable {
  const chunks = body[Symbol.asyncIterator]();
  const giveUp = (): void => void body.destroy(new Error(`The server sent nothing for ${patienceMs / SECOND} s.`));
  return new Readable({
    read(): void {
      const timer = setTimeout(giveUp, patienceMs);
      chunks
        .next()
        .finally(() => clearTimeout(timer))
        .then(
          ({ done, value }) => this.push(done ? null : value),
          (error: Error) => this.destroy(error),
        );
    },
    destroy(error, done): void {
      body.destroy();
      done(error);
    },
  });
}
