/** Why a job waits, failed or was dropped. The web app has a sentence for each, in `web/src/text/causes.ts`. */
export const CAUSE_CODES = [
  "providerDown",
  "providerRefused",
  "rateLimited",
  "misconfigured",
  "providerOff",
  "reconnectNeeded",
  "permissionMissing",
  "disconnected",
  "withheld",
  "undecodable",
  "damagedDownload",
  "wrongClock",
  "originalMissing",
  "otherWork",
  "scheduled",
  "notWanted",
  "interrupted",
  "tookTooLong",
  "storeDown",
  "databaseDown",
  "mailRefused",
  "onHold",
  "otherVersion",
  "unexpected",
] as const;

export type CauseCode = (typeof CAUSE_CODES)[number];
