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
  takesNoPlans: general("conflict", ({ provider }: About) => `${provider} takes no plans. Download them as files.`),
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
  noProviders: general("conflict", "No provider with a consent page is set up here. See docs/connections.md."),
  takesOnlyKeys: [
    "invalid",
    ({ provider }: About) => `${provider} is connected by a key, and has no consent here`,
    "provider",
  ],
  takesNoKey: ["invalid", ({ provider }: About) => `${provider} takes no key here. Make a connect link`, "provider"],
  keyNeeded: ["invalid", ({ provider }: About) => `Must be the API key from the settings at ${provider}`, "apiKey"],
  keyRefused: ["invalid", ({ provider }: About) => `${provider} does not accept this key. Copy it again`, "apiKey"],
  keyIsOperators: [
    "invalid",
    ({ provider }: About) => `${provider}'s terms allow only the operator's own key, from the settings. Leave this out`,
    "apiKey",
  ],
  operatorKeyRefused: [
    "conflict",
    ({ provider, url }: About & { url: string }) =>
      `${provider} does not accept the key in the settings. Make a new one at ${url}, set it, and restart Lapwing.`,
  ],
  keyUnchecked: [
    "unavailable",
    ({ provider }: About) =>
      `${provider} could not be asked about the key, so nothing is connected. Try again shortly.`,
  ],
  notCoachedThere: [
    "invalid",
    ({ provider }: About) => `Must be the key's owner, or an athlete whom they coach at ${provider}`,
    "providerUserId",
  ],
  returnUrlNotListed: general(
    "invalid",
    "Must be on this site, or be listed in LAPWING_CONNECT_RETURN_URLS",
    "returnUrl",
  ),
});
