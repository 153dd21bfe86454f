import { z } from "zod";
import { iso } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import { accessChanged, type Viewer } from "./access.ts";
import { liftLockout, limitingFailures } from "./attempts.ts";
import { accountRefusal } from "./refusals.ts";

export const Password = z.string().max(128, "Must be at most 128 characters");
export const NewPassword = Password.min(10, "Must be at least 10 characters");

/** Slow on purpose, so never call it in a transaction. */
export async function hashPassword(password: string): Promise<string> {
  return (await import("better-auth/crypto")).hashPassword(password);
}

/** Whoever knew the old password, or holds a reset link, is shut out: only the session named here stays. */
export async function storePassword(
  deps: Platform,
  tx: Tx,
  { id, sessionId = "" }: Pick<Viewer, "id" | "sessionId">,
  passwordHash: string,
): Promise<void> {
  const changes = { password: passwordHash, updatedAt: iso(deps.clock.now()) };
  await tx
    .insertInto("credentials")
    .values({ id, userId: id, accountId: id, providerId: "credential", createdAt: changes.updatedAt, ...changes })
    .onConflict((row) => row.column("id").doUpdateSet(changes))
    .execute();
  await tx.deleteFrom("sessions").where("userId", "=", id).where("id", "!=", sessionId).execute();
  await tx.deleteFrom("links").where("personId", "=", id).execute();
  // The failures were guesses at a password that is gone. Signing in counts them by email, and confirming by id.
  const { email } = await tx.selectFrom("people").select("email").where("id", "=", id).executeTakeFirstOrThrow();
  for (const account of [email, id]) await liftLockout(tx, account);
  accessChanged(deps, tx);
}

/** A borrowed phone is not enough to take an account: changing how one signs in asks for the password again. */
export function confirmPassword(deps: Platform, personId: string, password: string, address: string): Promise<void> {
  return limitingFailures(deps, { account: personId, address }, async () => {
    const { verifyPassword } = await import("better-auth/crypto");
    const stored = await deps.db.selectFrom("credentials").selectAll().where("id", "=", personId).executeTakeFirst();
    const right = stored && (await verifyPassword({ hash: stored.password, password }));
    if (!right) throw accountRefusal("wrongPassword");
  });
}

export async function changePassword(deps: Platform, viewer: Viewer, password: string): Promise<void> {
  const passwordHash = await hashPassword(password);
  await deps.db.transact((tx) => storePassword(deps, tx, viewer, passwordHash));
}
