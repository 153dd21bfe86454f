import { reportInjury } from "../athletes/injuries.ts";
import { dateInZone } from "../athletes/local-time.ts";
import { editActivity } from "../calendar/edits.ts";
import { listActivities } from "../calendar/search.ts";
import { addComment } from "../coaching/comments/comments.ts";
import { markRead } from "../coaching/comments/inbox.ts";
import { scheduleChecks, syncNow } from "../connections/checks.ts";
import { markResent } from "../connections/downtime.ts";
import { DAY, HOUR, MINUTE, systemClock } from "../platform/clock.ts";
import type { LateClock } from "./clock.ts";
import type { Club, Member, Rig } from "./club.ts";
import { type Exchange, exchangeAbout } from "./remarks.ts";
import { type Entry, STOPPED, syncedAt, workoutOf } from "./season.ts";
import { RACES } from "./sessions.ts";
import { recordToday } from "./today.ts";

/** The club connected its watches this long ago. What is older is its history. */
export const JOINED_MS = 5 * DAY;
/** Enough to keep the worker busy, and too few for a queue that would skew the admin's latency figures. */
const HISTORY_AT_ONCE = 24;
const NAMED_DAYS = 14;

interface Happening {
  at: number;
  happen(): Promise<unknown>;
}

/** Sends the history, then lives through the days since the club joined, and leaves the clock at the present. */
export async function livePast(
  rig: Rig,
  club: Club,
  clock: LateClock,
  onProgress: (share: number) => void,
): Promise<void> {
  const happenings = club.members.flatMap((member) => lifeOf(rig, club, member)).sort((a, b) => a.at - b.at);
  const total = happenings.length;
  const history = happenings.filter(({ at }) => at < clock.now()).length;
  await rig.settle();
  for (let done = 0; done < total; ) {
    rig.stopped.throwIfAborted();
    const batch = happenings.slice(done, done < history ? Math.min(history, done + HISTORY_AT_ONCE) : done + 1);
    await clock.skipTo(batch[0]?.at ?? 0, rig.settle);
    await Promise.all(batch.map(({ happen }) => happen()));
    await rig.settle();
    done += batch.length;
    onProgress(done / total);
  }
  await clock.skipTo(systemClock.now(), rig.settle);
  await scheduleChecks(rig.deps);
  await rig.settle();
  // Each skip of the clock looked like downtime, in which nothing was missed.
  for (const name of rig.deps.providers.keys()) await markResent(rig.deps.db, name, 0, clock.now());
  await Promise.all(club.members.map((member) => nameWorkouts(rig, member)));
}

/** Some providers pass on no title, so the athletes give one to their races and their latest workouts. */
async function nameWorkouts({ deps }: Rig, { athleteId, character, season }: Member): Promise<void> {
  const { items } = await listActivities(deps.db, athleteId, { limit: season.length });
  for (const { date, daysAgo, session } of season) {
    if (daysAgo > NAMED_DAYS && session !== RACES[character.discipline]) continue;
    const untitled = items.find(({ localDate, name }) => localDate === date && name === null);
    if (untitled) await editActivity(deps, untitled.id, { name: session.name[character.language] });
  }
}

function lifeOf(rig: Rig, club: Club, member: Member): Happening[] {
  const { character, provider, user, season } = member;
  const latest = season.findLast(({ done }) => done);
  const workouts = season.flatMap((entry): Happening[] => {
    const { session, done } = entry;
    if (!done) return [];
    const exchange = exchangeAbout(character, session, entry === latest);
    const workout = workoutOf(character, session, done);
    async function happen(): Promise<void> {
      await provider.finish(user, workout);
      if (exchange) await talk(rig, club, member, entry, exchange);
    }
    return [{ at: syncedAt(done), happen }];
  });
  return [...workouts, ...mishapsOf(rig, member)];
}

function mishapsOf(rig: Rig, member: Member): Happening[] {
  const { deps } = rig;
  const { character, athleteId, connectionId, provider, user } = member;
  const { story, home } = character;
  // Lately, since a file's address may work for only a day.
  if (story === "deadLetter") return [{ at: systemClock.now() - 10 * MINUTE, happen: () => failToFetch(rig, member) }];
  if (story !== "injury" && story !== "brokenConnection") return [];
  const at = systemClock.now() - STOPPED[story] * DAY;
  if (story === "injury") {
    const note = "Left Achilles, sore on the stairs in the morning.";
    const startDate = dateInZone(at, home.timeZone);
    return [{ at, happen: () => reportInjury(deps, athleteId, { kind: "injury", startDate, note }) }];
  }
  async function loseAccess(): Promise<void> {
    // Where a provider announces a revocation, the news would remove the connection rather than break it.
    const silence = provider.inject({ kind: "drop", user });
    await provider.revoke(user);
    silence.clear();
    await syncNow(deps, connectionId);
  }
  // A refusal is believed only once it has been repeated.
  return [
    { at, happen: loseAccess },
    { at: at + HOUR, happen: () => syncNow(deps, connectionId) },
  ];
}

/** A refusal that no retry is expected to cure, so the dead letter waits for a person, whose replay succeeds. */
async function failToFetch(rig: Rig, member: Member): Promise<void> {
  const { provider, user } = member;
  const faults = (["download", "streams"] as const).map((on) =>
    provider.inject({ kind: "error", status: 422, on, user }),
  );
  await provider.announce(recordToday(rig, member));
  await rig.settle();
  for (const fault of faults) fault.clear();
}

async function talk(
  { deps, settle }: Rig,
  club: Club,
  member: Member,
  { date }: Entry,
  lines: Exchange,
): Promise<void> {
  await settle();
  const [activity] = (await listActivities(deps.db, member.athleteId, { from: date, to: date, limit: 1 })).items;
  if (!activity) return;
  const topic = { activityId: activity.id };
  const said = await addComment(deps, member.person, topic, { text: lines.athlete });
  if (!lines.coach) return;
  await markRead(deps, club.coach, [said.id]);
  const answer = await addComment(deps, club.coach, topic, { text: lines.coach });
  if (!lines.isFresh) await markRead(deps, member.person, [answer.id]);
}
