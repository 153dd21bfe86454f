import { dateInZone } from "../athletes/local-time.ts";
import { setSending } from "../connections/sending.ts";
import { createPlan } from "../plans/create.ts";
import { unlinkPlan } from "../plans/edit.ts";
import { getPlan } from "../plans/list.ts";
import type { Member, Rig } from "./club.ts";
import { workoutOf } from "./season.ts";
import { EIGHT_HUNDREDS } from "./sessions.ts";
import type { Language, Loop } from "./state.ts";
import { startToday } from "./today.ts";

const TYPED: Record<Language, string> = {
  en: "10 min easy, 6 x (800 m at 5k pace, 2 min jog), 10 min easy",
  es: "10 min suave, 6 x (800 m a ritmo de 5k, 2 min trote), 10 min suave",
};
/** The runner falls off the pace in the fifth. */
const SHARES_HELD = { 5: 0.94 };

/** Plans a session, has Lapwing send it, and runs whatever reached the watch. Returns the plan's id. */
export async function runLoop(rig: Rig, member: Member, language: Language): Promise<string> {
  const { deps } = rig;
  const { athleteId, connectionId, character, provider, user, season } = member;
  const date = dateInZone(deps.clock.now(), character.home.timeZone);
  const name = EIGHT_HUNDREDS.name[character.language];
  await setSending(deps, connectionId, true);
  const { id, durationS, link } = await createPlan(deps, athleteId, {
    date,
    sport: "run",
    name,
    workout: TYPED[language],
  });
  // A run from earlier today would take the new plan, and a plan that is done is not sent.
  for (let taken = link; taken; ) taken = (await unlinkPlan(deps, id)).link;
  await rig.settle();

  const sent = provider.watch(user).findLast((one) => one.name === name && one.date === date && !one.done);
  if (!sent || !durationS) return id;
  const done = { start: startToday(rig, member, durationS), durationS };
  season.push({ date: "", daysAgo: 0, session: EIGHT_HUNDREDS, plannedS: durationS, done });
  const { durationS: _, ...runner } = workoutOf(character, EIGHT_HUNDREDS, done);
  await provider.follow(user, sent, { ...runner, reps: SHARES_HELD });
  return id;
}

export async function readLoop({ deps }: Rig, planId: string): Promise<Loop> {
  const { athleteId, workout, sending, link, status } = await getPlan(deps, planId);
  return { athleteId, workout, sending, link, status };
}
