import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { z } from "zod";
import { type App, openApp, type World } from "./app/app.ts";
import { allWork } from "./app/background.ts";
import { BadSettings } from "./app/config.ts";
import { workBatch } from "./jobs/invocation.ts";
import { AWS_HTTP } from "./platform/aws.ts";
import { LANES, type Lane } from "./platform/queue/lanes.ts";
import { threadsRunning } from "./platform/threads.ts";
import type { Environment } from "./providers/settings.ts";

export interface SqsEvent {
  Records: { messageId: string; receiptHandle: string; body: string; eventSourceARN: string }[];
}

type SqsHandler = (
  event: SqsEvent,
  context: { getRemainingTimeInMillis(): number },
) => Promise<{ batchItemFailures: { itemIdentifier: string }[] }>;

export interface Lambda extends App {
  handler: SqsHandler;
}

/** The bundle has the decoder beside it. */
const threads = threadsRunning(new URL("./decoder.mjs", import.meta.url));

/** Runs jobs and nothing else. Chores and event readers need a process that stays: any `lapwing serve`. */
export async function openLambda(env: Environment, world?: World): Promise<Lambda> {
  const app = await openApp(env, { threads, ...world });
  const { deps, broker } = app;
  if (!broker) {
    await app.close();
    throw new BadSettings(["LAPWING_SQS_URL_PREFIX is missing. The function takes its work from SQS."]);
  }
  const { handlers } = allWork(deps);

  return {
    ...app,
    async handler({ Records }, context) {
      const messages = Records.map((one) => broker.read(laneOf(one.eventSourceARN), one.receiptHandle, one.body));
      const left = await workBatch(deps, { broker, handlers }, messages, context.getRemainingTimeInMillis());
      // The process is frozen as soon as this returns.
      await app.flush();
      const failures = Records.filter((record) => left.some(({ receipt }) => receipt === record.receiptHandle));
      return { batchItemFailures: failures.map(({ messageId }) => ({ itemIdentifier: messageId })) };
    },
  };
}

function laneOf(queueArn: string): Lane {
  const lane = LANES.find((name) => queueArn.endsWith(`-${name}.fifo`));
  if (!lane) throw new Error(`${queueArn} is not one of Lapwing's queues. Remove it from the function's triggers.`);
  return lane;
}

const SecretSettings = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String));

/** Whoever may read a function's configuration sees its environment, so that only names the secret. */
async function withSecretSettings(env: Environment): Promise<Environment> {
  const SecretId = env.LAPWING_SETTINGS_SECRET;
  if (!SecretId) return env;
  const client = new SecretsManagerClient({ requestHandler: AWS_HTTP });
  const { SecretString = "" } = await client
    .send(new GetSecretValueCommand({ SecretId }))
    .finally(() => client.destroy());
  try {
    return { ...SecretSettings.parse(JSON.parse(SecretString)), ...env };
  } catch {
    // The parser's own message would quote the secret.
    throw new BadSettings(["LAPWING_SETTINGS_SECRET must name a secret that is a JSON object of variables."]);
  }
}

let opening: Promise<Lambda> | undefined;

/** Connections are kept between invocations. A start that failed is tried again by the next. */
export const handler: SqsHandler = async (event, context) => {
  opening ??= withSecretSettings(process.env)
    .then((env) => openLambda(env))
    .catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
  return (await opening).handler(event, context);
};
