import type { z } from "zod";
import type { AccountDeps } from "../accounts/deps.ts";
import type { Shelves } from "../coaching/attention/shelves.ts";
import type { ConnectionDeps } from "../connections/deps.ts";
import type { Tail } from "../events/tail.ts";
import type { JobDeps } from "../jobs/job.ts";
import type { NotifyDeps } from "../notify/deps.ts";
import type { CorsSettings } from "./headers.ts";
import type { WebSettings } from "./web-app.ts";

export type HttpDeps = JobDeps &
  AccountDeps &
  ConnectionDeps &
  NotifyDeps & {
    tail: Tail;
    shelves: Shelves;
    settings: z.infer<typeof WebSettings> &
      z.infer<typeof CorsSettings> & { s3Bucket?: string | undefined; metricsToken?: string | undefined };
  };
