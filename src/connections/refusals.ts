import { general, refusalsOf } from "../platform/refusal.ts";

/** A provider's label, such as "Polar". */
type About = { provider: string };

export const connectionRefusal = refusalsOf({
  accountTaken: [
    "conflict",
    ({ provider }: About) => `This ${provider} account belongs to another athlete. Disconnect it there first.`,
  ],
  sourceTaken: [
    "conflict",
    ({ provider }: About) => `The athlete already has ${provider} connected. Disconnect it first.`,
  ],
  stillErasing: [
    "conflict",
    ({ provider }: About) => `The athlete's earlier ${provider} data is still being erased. Try again in a minute.`,
  ],
  stillConnected: [
    "conflict",
    ({ provider }: About) => `${provider} is still connected. Disconnect it, with \`?erase=true\`.`,
  ],
  providerOff: general("conflict", ({ provider }: About) => `${provider} is turned off here.`),
  providerNotSetUp: general(
    "invalid",
    ({ choices }: { choices: string }) => `This provider is not set up here. ${choices ? `Use ${choices}` : "None is"}`,
    "provider",
  ),
  noHistoryConsent: general(
    "conflict",
    "Name a provider that the athlete has connected, and whose history `needsConsent`.",
  ),
  noProviders: general("conflict", "No provider is set up here. See docs/connections.md."),
  returnUrlNotListed: general(
    "invalid",
    "Must be on this site, or be listed in LAPWING_CONNECT_RETURN_URLS",
    "returnUrl",
  ),
});
