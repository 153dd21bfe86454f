import { refusalsOf } from "../platform/refusal.ts";

const UNLESS_ALLOWED = "unless the operator sets LAPWING_ALLOW_PRIVATE_ADDRESSES";

export const refusal = refusalsOf({
  notWebUrl: ["invalid", "Must be a whole URL, such as https://example.com/in"],
  urlHasPassword: ["invalid", "Must not hold a user name or password"],
  privateAddress: ["invalid", `Must be a public address, ${UNLESS_ALLOWED}`],
  httpsNeeded: ["invalid", `Must start with https://, ${UNLESS_ALLOWED}`],
  tooManyEndpoints: ["conflict", "There is no room for another webhook endpoint. Delete one first."],
  endpointDisabled: ["conflict", "This endpoint is disabled. Enable it first."],
});

export type RefusalCode = keyof typeof refusal.rules;
