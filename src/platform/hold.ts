import type { Queries } from "./db/database.ts";
import { commonRefusal, Refusal } from "./refusal.ts";

/** What held jobs are parked on. */
export const HOLD = "hold";
/** Stands for the address of a backup that does not say where it was made. */
export const UNKNOWN_ADDRESS = "";

export interface Held {
  /** The public address of the installation that was backed up, if the backup says. */
  restoredFrom: string | null;
}

/**
 * A backup that is restored at another address may be a copy, running beside the original with the same tokens and
 * signing secrets. So it is held: it calls no provider, receiver, push service or mail server until its operator says it has moved.
 */
export interface Hold {
  current(): Promise<Held | null>;
  /** Comes before every call to the outside. While held it throws a refusal, which makes a job wait. */
  gate(): Promise<void>;
}

export function openHold(db: Queries, ownUrl: string): Hold {
  // Only a restore begins a hold, and none runs under a live process.
  let over = false;

  async function current(): Promise<Held | null> {
    if (over) return null;
    const { restoredFrom, publicUrl } = await db.selectFrom("installation").selectAll().executeTakeFirstOrThrow();
    over = restoredFrom === null;
    // A command may lack the server's settings, so the address last served counts as well as its own.
    if (over || (restoredFrom === ownUrl && restoredFrom === publicUrl)) return null;
    return { restoredFrom: restoredFrom === UNKNOWN_ADDRESS ? null : restoredFrom };
  }

  return {
    current,
    async gate() {
      if (!over && (await current())) throw commonRefusal("held");
    },
  };
}

export function isHeld(error: unknown): error is Refusal {
  return error instanceof Refusal && error.rule === "held";
}

/** For the operator, at start, after a restore and in `doctor`. */
export function explainHold({ restoredFrom }: Held): string {
  const origin = restoredFrom ? `of ${restoredFrom}, at another address` : "that does not say where it was made";
  return (
    `This installation is held, because it was restored from a backup ${origin}. It calls no provider and sends no ` +
    "webhook, push or mail, and that work waits. If it is a copy, leave it so. If it replaces the original, stop that one " +
    "and run `lapwing confirm-move`, or confirm on the Status page."
  );
}
