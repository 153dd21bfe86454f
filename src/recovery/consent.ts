import { z } from "zod";
import { refreshTeam } from "../accounts/refresh.ts";
import { type Athlete, changeAthlete, lockAthlete } from "../athletes/athletes.ts";
import { AthleteView } from "../athletes/view.ts";
import { enqueue } from "../jobs/enqueue.ts";
import { jobKind } from "../jobs/job.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import { relisting } from "./announce.ts";
import { type Looker, requireSelf } from "./sight.ts";

export const ConsentChange = z.object(AthleteView.pick({ recovery: true, weightShared: true }).shape).partial();
export type ConsentChange = z.infer<typeof ConsentChange>;

/** An athlete who has a connection has turned recovery on or off. Its handler reads which it is by then. */
export const RECOVERY_SWITCHED = jobKind<{ athleteId: string }>("recovery-switched");

/** Anyone may send back the choice as it stands, as a program does that reads a profile, edits it and writes it. */
export async function askConsent(
  deps: Platform,
  tx: Tx,
  viewer: Looker,
  athleteId: string,
  change: ConsentChange,
): Promise<void> {
  const before = await lockAthlete(tx, athleteId);
  const { recovery, weightShared } = consentAfter(before, change);
  if (recovery === before.recovery && weightShared === before.weightShared) return;
  await requireSelf(tx, viewer, athleteId);
  await setConsent(deps, tx, athleteId, change);
}

export async function setConsent(deps: Platform, tx: Tx, athleteId: string, change: ConsentChange): Promise<void> {
  const before = await lockAthlete(tx, athleteId);
  const after = await relisting(tx, athleteId, () => changeAthlete(deps, tx, athleteId, consentAfter(before, change)));
  await refreshTeam(deps, tx, athleteId);
  if ((before.recovery === "off") === (after.recovery === "off")) return;
  const connected = await tx.selectFrom("connections").select("id").where("athleteId", "=", athleteId).execute();
  if (connected.length > 0)
    await enqueue(deps, tx, [RECOVERY_SWITCHED.job({ athleteId }, { athleteId, lane: "bulk" })]);
}

/** Whoever stops sharing and later shares again is asked about weight again. */
function consentAfter(before: Athlete, change: ConsentChange): Pick<Athlete, "recovery" | "weightShared"> {
  const { recovery = before.recovery } = change;
  const stopsSharing = before.recovery === "shared" && recovery !== "shared";
  const { weightShared = before.weightShared && !stopsSharing } = change;
  return { recovery, weightShared: weightShared ? 1 : 0 };
}
