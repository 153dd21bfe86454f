import { resolve } from "node:path";
import { z } from "zod";
import { AccountSettings } from "../accounts/deps.ts";
import { ConnectionSettings } from "../connections/deps.ts";
import { CorsSettings } from "../http/headers.ts";
import { WebSettings } from "../http/web-app.ts";
import { NotifySettings } from "../notify/deps.ts";
import type { AwsAccess } from "../platform/aws.ts";
import { configureProviders, type Surroundings } from "../providers/list.ts";
import type { Provider } from "../providers/provider.ts";
import type { Environment } from "../providers/settings.ts";

function seconds(fault: string): z.ZodCoercedNumber<string> {
  return z.coerce.number<string>(fault).min(0, fault).max(86_400, fault);
}

const PORT_FAULT = "must be a port number from 0 to 65535, such as 3000";
const SPAN_FAULT = "must be a number of seconds from 1 to 86400, such as 30";
const POOL_FAULT = "must be a whole number from 2 up, such as 10";
const SQS_FAULT =
  "must be the live queue's address without -live.fifo, such as https://sqs.eu-west-1.amazonaws.com/123456789012/lapwing";

const Port = z.coerce.number(PORT_FAULT).int(PORT_FAULT).min(0, PORT_FAULT).max(65_535, PORT_FAULT);
const Endpoint = z.url({ protocol: /^https?$/, error: "must be an address, such as https://storage.example.com" });
const Secret = z.string().min(32, "must be at least 32 characters. Make one with `openssl rand -hex 32`");

/** Each is a variable, one that it cannot work without, and why. */
const NEEDS = [
  ["LAPWING_SQS_URL_PREFIX", "LAPWING_DATABASE_URL", "jobs stay in the database, which every worker must reach"],
  ["LAPWING_SQS_URL_PREFIX", "AWS_REGION", "requests are signed for a region"],
  [
    "LAPWING_S3_BUCKET",
    "AWS_REGION",
    "requests are signed for a region, which most compatible stores take as us-east-1",
  ],
  ["LAPWING_S3_ENDPOINT", "LAPWING_S3_BUCKET", "without a bucket, files go to the data directory"],
  ["AWS_LAMBDA_FUNCTION_NAME", "LAPWING_SQS_URL_PREFIX", "the function takes its work from SQS"],
  ["AWS_LAMBDA_FUNCTION_NAME", "LAPWING_S3_BUCKET", "a function has no lasting disk for files"],
  ["AWS_LAMBDA_FUNCTION_NAME", "LAPWING_SECRET", "a function has no lasting disk for a secret"],
] as const;

/** A key names its variable: `retryDelaysS` is LAPWING_RETRY_DELAYS_S. A message follows that name. */
const Settings = z.object({
  host: z.string().default("127.0.0.1"),
  port: Port.default(3000),
  workerPort: Port.optional(),
  publicUrl: z
    .string()
    .refine((text) => /^https?:\/\/[^/?#@]+\/?$/.test(text) && URL.canParse(text), {
      error: "must be the address that people open, with no path, such as https://sync.example.com",
    })
    .transform((text) => new URL(text).origin)
    .optional(),
  dataDir: z
    .string()
    .default("data")
    .transform((path) => resolve(path)),
  databaseUrl: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgres://. Unset it to use the embedded database")
    .optional(),
  databaseConnections: z.coerce.number(POOL_FAULT).int(POOL_FAULT).min(2, POOL_FAULT).default(10),
  databaseTimeoutS: seconds(SPAN_FAULT).min(1, SPAN_FAULT).default(10),
  sqsUrlPrefix: z
    .url({ protocol: /^https?$/, error: SQS_FAULT })
    .regex(/\/[\w-]+\/[\w-]*\w$/, SQS_FAULT)
    .optional(),
  sqsEndpoint: Endpoint.optional(),
  s3Bucket: z
    .string()
    .regex(/^[\w.-]+$/, "must be the bucket's name alone, with no s3:// and no path")
    .optional(),
  s3Endpoint: Endpoint.optional(),
  secret: Secret.optional(),
  previousSecret: Secret.optional(),
  metricsToken: Secret.optional(),
  retryDelaysS: z
    .string()
    .transform((text) => text.split(",").map((part) => part.trim() || "none"))
    .pipe(z.array(seconds("must be the seconds to wait between attempts, such as 5,30")))
    .default([5, 30]),
  leaseS: seconds(SPAN_FAULT).min(1, SPAN_FAULT).default(30),
  logLevel: z
    .enum(["debug", "info", "warn", "error", "silent"], "must be debug, info, warn, error or silent")
    .default("info"),
  ...AccountSettings.shape,
  ...ConnectionSettings.shape,
  ...NotifySettings.shape,
  ...WebSettings.shape,
  ...CorsSettings.shape,
});

export interface Config {
  settings: z.infer<typeof Settings>;
  providers: Provider[];
  aws: AwsAccess;
}

export class BadSettings extends Error {
  constructor(problems: string[]) {
    super(["Lapwing cannot start with these settings:", ...problems].join("\n- "));
  }
}

function variableOf(key: string): string {
  return `LAPWING_${key.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
}

/** Throws one error that lists every problem. An empty variable counts as unset. */
export function readConfig(env: Environment, context: Surroundings): Config {
  const read = (variable: string): string | undefined => env[variable]?.trim() || undefined;
  const given = Object.keys(Settings.shape).map((key) => [key, read(variableOf(key))]);
  const parsed = Settings.safeParse(Object.fromEntries(given));
  const faults = (parsed.error?.issues ?? []).map(({ path, message }) => `${variableOf(String(path[0]))} ${message}.`);
  const { providers, problems } = configureProviders(env, context);
  const unmet = NEEDS.filter(([variable, needed]) => read(variable) && !read(needed)).map(
    ([variable, needed, why]) => `${needed} is missing. With ${variable} it must be set: ${why}.`,
  );
  const all = [...new Set(faults), ...unmet, ...problems];
  if (!parsed.success || all.length > 0) throw new BadSettings(all);

  const [accessKeyId, secretAccessKey] = [read("AWS_ACCESS_KEY_ID"), read("AWS_SECRET_ACCESS_KEY")];
  const sessionToken = read("AWS_SESSION_TOKEN");
  const credentials = accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined;
  return { settings: parsed.data, providers, aws: { region: read("AWS_REGION") ?? "", credentials } };
}
