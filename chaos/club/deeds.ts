import type { SimProvider } from "../../src/simulator/core/provider.ts";
import type { SimWorkout } from "../../src/simulator/core/workout.ts";
import type { Random } from "../../src/simulator/random.ts";
import { type Athlete, type Copy, nameOf, type Workout } from "../model/facts.ts";
import type { Api, Observer } from "../observer.ts";

export interface Deed {
  at: number;
  run(): Promise<unknown>;
}

interface Subject {
  athlete: Athlete;
  workout: Workout;
  copy: Copy;
  remote: SimProvider;
  /** Undefined until the watch has synced. */
  held(): SimWorkout | undefined;
}

/** What a person acts on may have gone since they saw it. */
function unlessGone(error: unknown): false {
  if (String(error).includes(": 404 ")) return false;
  throw error;
}

export async function rename(copy: Copy, remote: SimProvider, held: SimWorkout): Promise<void> {
  if (copy.deleted || copy.unreadable) return;
  const name = `version-${copy.names.length}`;
  copy.names.push(name);
  const secondOf = (): number => Math.floor(held.modifiedAt / 1000);
  const [before, told] = [secondOf(), remote.edit(held, { name })];
  if (copy.reach.ordersEditsBy === "second" && secondOf() === before) copy.editsCrossed = true;
  await told;
}

/** What may befall a workout once it has been announced: mostly at once, while it is still on its way. */
export function afterthoughts(
  { api, observer, random }: { api: Api; observer: Observer; random: Random },
  announcedAt: number,
  { athlete, workout, copy, remote, held }: Subject,
): Deed[] {
  async function inLapwing(edit: { name: string } | { deleted: true }): Promise<void> {
    await observer.look();
    const seen = observer.activityOf(athlete.id, nameOf(copy));
    if (!seen) return;
    const path = `/v1/activities/${seen.id}`;
    const done = await ("name" in edit ? api("PATCH", path, edit) : api("DELETE", path)).then(() => true, unlessGone);
    const names = seen.recordings.map(({ source, sourceId }) => nameOf({ source, id: sourceId }));
    if (done) workout.edits.push({ ...edit, copies: workout.copies.filter((one) => names.includes(nameOf(one))) });
  }

  async function deleteAtProvider(sent: SimWorkout): Promise<void> {
    copy.deleted = "unacknowledged";
    const before = copy.acknowledgedAt.length;
    // The statuses may include that of another workout's webhook, which this one had overtaken.
    const [status] = await remote.delete(sent);
    if (status === 200 && copy.acknowledgedAt.length > before) copy.deleted = "acknowledged";
  }

  const chances: [number, (sent: SimWorkout) => Promise<unknown>][] = [
    [0.05, (sent) => rename(copy, remote, sent)],
    [0.03, (sent) => rename(copy, remote, sent)],
    [0.03, deleteAtProvider],
    [0.03, (sent) => remote.announce(sent)],
    [0.03, () => inLapwing({ name: `mine-${workout.edits.length}` })],
    [0.02, () => inLapwing({ deleted: true })],
  ];
  return chances
    .filter(([chance]) => random.next() < chance)
    .map(([, act]) => ({
      at: Math.min(1, announcedAt + 1e-9 + random.next() ** 3 * 0.3),
      async run() {
        const sent = held();
        if (sent) await act(sent);
      },
    }));
}
