import type { Merge } from "../../accounts/claim.ts";
import { changeProfile } from "../../accounts/identity.ts";
import { getAthlete } from "../../athletes/athletes.ts";
import { EnteredThresholds, thresholdsOf } from "../../athletes/thresholds.ts";
import { connectionsHeldBy, updateConnection } from "../../connections/connections.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { setConsent } from "../../recovery/consent.ts";

/** Where both profiles say something of the same thing, the athlete's own word stands and the other fills its gaps. */
export async function combine(deps: Platform, tx: Tx, merge: Merge): Promise<void> {
  await combineProfiles(deps, tx, merge);
  await narrowSharing(deps, tx, merge);
  await combineThresholds(tx, merge);
  await makeRoomForConnections(tx, merge);
}

async function combineProfiles(deps: Platform, tx: Tx, { from, into }: Merge): Promise<void> {
  const [made, own] = [await getAthlete(tx, from), await getAthlete(tx, into)];
  await tx.updateTable("athletes").set({ externalId: null }).where("id", "=", from).execute();
  const createdAt = Math.min(made.createdAt, own.createdAt);
  const nightsErasedTo = [made.nightsErasedTo, own.nightsErasedTo].sort()[1];
  await tx.updateTable("athletes").set({ createdAt, nightsErasedTo }).where("id", "=", into).execute();
  await changeProfile(deps, tx, into, {
    sex: own.sex ?? made.sex,
    birthYear: own.birthYear ?? made.birthYear,
    externalId: own.externalId ?? made.externalId,
  });
}

/** Nights and check-ins that were kept from coaches stay so, until the athlete chooses again. */
async function narrowSharing(deps: Platform, tx: Tx, { from, into }: Merge): Promise<void> {
  const [made, own] = [await getAthlete(tx, from), await getAthlete(tx, into)];
  if (own.recovery !== "shared") return;
  const anyOf = (table: "nights" | "checkIns") => tx.selectFrom(table).select("id").where("athleteId", "=", from);
  if (!(await anyOf("nights").unionAll(anyOf("checkIns")).limit(1).executeTakeFirst())) return;
  if (made.recovery !== "shared") await setConsent(deps, tx, into, { recovery: "private" });
  else if (!made.weightShared) await setConsent(deps, tx, into, { weightShared: false });
}

async function combineThresholds(tx: Tx, { from, into }: Merge): Promise<void> {
  const made = new Map((await thresholdsOf(tx, from)).map(({ date, ...values }) => [date, values]));
  for (const { date, ...own } of await thresholdsOf(tx, into)) {
    let entered = own;
    for (const [field, value] of Object.entries(made.get(date) ?? {})) {
      const filled = { ...entered, [field]: own[field as keyof typeof own] ?? value };
      // A heart rate that contradicts the athlete's own is left out.
      if (EnteredThresholds.safeParse(filled).success) entered = filled;
    }
    await tx
      .updateTable("thresholds")
      .set({ entered: JSON.stringify(entered) })
      .where((eb) => eb.and({ athleteId: into, date }))
      .execute();
  }
}

/** Both watches stay, even where an athlete may connect only one: giving one up could erase its workouts. */
async function makeRoomForConnections(tx: Tx, { from, into }: Merge): Promise<void> {
  if ((await connectionsHeldBy(tx, into)).length === 0) return;
  for (const { id, provider, slot } of await connectionsHeldBy(tx, from)) {
    if (slot === "only") await updateConnection(tx, id, { slot: provider });
  }
}
