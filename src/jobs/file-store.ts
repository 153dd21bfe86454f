import type { Blobs } from "../platform/blobs/blobs.ts";
import { HOUR } from "../platform/clock.ts";
import type { Platform } from "../platform/platform.ts";
import { probeFiles } from "../platform/probes.ts";
import { clearTrouble, noteTrouble, troubleSince } from "../platform/troubles.ts";
import { type EndJob, waitUntil } from "./outcome.ts";
import { wakeParked } from "./requeue.ts";

// A file store that fails is no fault of the jobs that meet it. They wait, at no cost in attempts, until it is back.

const PARKED_ON = "file-store";

const probing = new WeakMap<Blobs, Promise<boolean>>();

/** Tries the store, and records a failure for every process to see. Jobs that ask together share one try. */
export function fileStoreWorks(deps: Platform): Promise<boolean> {
  const works = probing.get(deps.blobs) ?? probe(deps).finally(() => probing.delete(deps.blobs));
  probing.set(deps.blobs, works);
  return works;
}

async function probe(deps: Platform): Promise<boolean> {
  try {
    await probeFiles(deps);
    return true;
  } catch (err) {
    deps.log.error({ err }, "The file store cannot be used. Work that needs it waits.");
    // A full disk may stop the database too, and then no job starts anyway.
    await noteTrouble(deps, { kind: "fileStore" }, String(err)).catch(() => {});
    return false;
  }
}

export async function isFileStoreKnownToFail({ db }: Platform): Promise<boolean> {
  return (await troubleSince(db, "fileStore")) !== null;
}

export function waitForFileStore({ clock }: Platform): EndJob {
  return waitUntil(clock.now() + 6 * HOUR, "storeDown", "Lapwing cannot write to its file store just now.", PARKED_ON);
}

/** Ends the trouble once the store works. A job may park just after that, so parked jobs count as trouble too. */
export async function watchFileStore(deps: Platform): Promise<void> {
  const parked = deps.db.selectFrom("jobs").select("id").where("parkedOn", "=", PARKED_ON).limit(1);
  if (!(await isFileStoreKnownToFail(deps)) && !(await parked.executeTakeFirst())) return;
  if (!(await fileStoreWorks(deps))) return;
  await deps.db.transact(async (tx) => {
    await clearTrouble(tx, { kind: "fileStore" });
    await wakeParked(deps, tx, PARKED_ON);
  });
}
