import type { Instant } from "../vocabulary/workout.ts";

/** A webhook that is not genuine (401) or not readable (400). Nothing of it is stored. */
export class WebhookRefused extends Error {
  readonly status: 400 | 401;

  constructor(status: 400 | 401, message: string) {
    super(message);
    this.status = status;
  }
}

/** A consent that gave no usable grant. Its message tells the athlete what to do before trying again. */
export class ConsentRefused extends Error {
  readonly reason: "denied" | "permission-missing" | "expired";

  constructor(reason: ConsentRefused["reason"], message: string) {
    super(message);
    this.reason = reason;
  }
}

export type Trouble =
  /** A timeout, a 5xx or a bad download: another attempt may work. */
  | { kind: "transient" }
  /** No retry can help. */
  | { kind: "permanent" }
  /** The access token was not accepted: renew it once, and if that fails the athlete must reconnect. */
  | { kind: "unauthorized" }
  /** The token is good, but the athlete must act at the provider: a permission, a consent, a scope. */
  | { kind: "forbidden" }
  /** A rate limit or a quota, shared by every athlete. */
  | { kind: "limited"; until: Instant }
  /** The operator's keys or subscription are at fault. Athletes stay connected. */
  | { kind: "misconfigured" };

/** Its message is shown in journeys and dead letters, so it holds no token, secret or signed address. */
export class ProviderError extends Error {
  readonly trouble: Trouble;

  constructor(trouble: Trouble, message: string) {
    super(message);
    this.trouble = trouble;
  }
}

/** A link or a redirect led to an address that the provider is not known to use. It was not called. */
export class HostRefused extends ProviderError {
  readonly host: string;

  constructor(host: string, message: string) {
    super({ kind: "permanent" }, message);
    this.host = host;
  }
}

export function troubleOf(error: unknown): Trouble["kind"] | undefined {
  return error instanceof ProviderError ? error.trouble.kind : undefined;
}
