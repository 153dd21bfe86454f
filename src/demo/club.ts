import type { Viewer } from "../accounts/access.ts";
import { startCoaching } from "../accounts/coaching.ts";
import { createGroup } from "../accounts/groups.ts";
import { createPerson, type NewPerson } from "../accounts/people.ts";
import type { AppDeps, RunningApp } from "../app/app.ts";
import { setThresholds } from "../athletes/thresholds.ts";
import { adoptGrant } from "../connections/connect.ts";
import { createPlan } from "../plans/create.ts";
import { systemClock } from "../platform/clock.ts";
import type { SimProvider, SimUser } from "../simulator/core/provider.ts";
import { BRAND_NAMES, PROVIDER_NAMES } from "../simulator/providers.ts";
import type { Simulator } from "../simulator/simulator.ts";
import { ADMIN_NAME, CAST, type Character, COACH_NAME, GROUPS, physiologyOf } from "./cast.ts";
import { fillDiary } from "./diary.ts";
import { giveProgramme } from "./programme.ts";
import { type Entry, seasonOf } from "./season.ts";
import { stepsOf } from "./sessions.ts";

const PLANNED_DAYS_BEHIND = 14;

/** Lapwing and the providers that it talks to. */
export interface Rig extends Pick<RunningApp, "settle"> {
  deps: AppDeps;
  simulator: Simulator;
  stopped: AbortSignal;
}

export interface Wearer {
  athleteId: string;
  connectionId: string;
  provider: SimProvider;
  user: SimUser;
}

export interface Member extends Wearer {
  character: Character;
  person: Viewer;
  season: Entry[];
}

export interface Club {
  coach: Viewer;
  admin: Viewer;
  members: Member[];
}

/** People, watches, thresholds, groups and plans. Workouts come later, by webhook. */
export async function foundClub(rig: Rig, weeks: number): Promise<Club> {
  const { deps } = rig;
  const { person: coach } = await addPerson(deps, { name: COACH_NAME, roles: ["coach"] });
  const { person: admin } = await addPerson(deps, { name: ADMIN_NAME, roles: ["admin"] });
  const members: Member[] = [];
  for (const character of CAST) members.push(await enrol(rig, coach, character, weeks));
  for (const [discipline, name] of Object.entries(GROUPS)) {
    const squad = members.filter(({ character }) => character.discipline === discipline);
    await createGroup(deps, coach, { name, athleteIds: squad.map(({ athleteId }) => athleteId) });
  }
  const runners = members
    .filter(({ character }) => character.discipline === "runner")
    .map(({ athleteId }) => athleteId);
  await giveProgramme(deps, coach, runners);
  // For a visitor who tries "connect a watch" to pick on the consent page.
  for (const name of PROVIDER_NAMES) rig.simulator.provider(name).addUnconnectedUser({ name: "A spare watch" });
  return { coach, admin, members };
}

async function enrol(rig: Rig, coach: Viewer, character: Character, weeks: number): Promise<Member> {
  const { deps } = rig;
  const { name, sex, age, language, home } = character;
  const now = systemClock.now();
  const profile = { sex, language, timeZone: home.timeZone, birthYear: new Date(now).getUTCFullYear() - age };
  const { person, athleteId } = await addPerson(deps, { name, athlete: profile }, coach);

  const season = seasonOf(character, now, weeks);
  const { weightKg: _, ...thresholds } = physiologyOf(character);
  await setThresholds(deps, athleteId, season[0]?.date ?? "", thresholds);
  const raceDays = await fillDiary(deps, { athleteId, character, season }, now);
  for (const { date, session, plannedS } of season.filter(({ daysAgo }) => daysAgo <= PLANNED_DAYS_BEHIND)) {
    const { sport } = session;
    // A plan is for one sport, and a race takes the place of that day's.
    if (sport === "triathlon" || raceDays.includes(date)) continue;
    const steps = stepsOf(session);
    const asked = steps ? { steps } : { durationS: plannedS };
    await createPlan(deps, athleteId, { date, sport, name: session.name[language], ...asked });
  }
  return { ...(await connectWatch(rig, athleteId, name, CAST.indexOf(character))), character, person, season };
}

export function addPerson(
  deps: AppDeps,
  details: Omit<NewPerson, "email">,
  coach?: Viewer,
): Promise<{ person: Viewer; athleteId: string }> {
  const email = `${details.name.normalize("NFD").replace(/\W/g, "")}@made-up.example`;
  return deps.db.transact(async (tx) => {
    const { id, name, athleteId } = await createPerson(deps, tx, { ...details, email });
    if (athleteId && coach) await startCoaching(deps, tx, { athleteId, coachId: coach.id, consented: true });
    return { person: { kind: "person", id, name, readOnly: false }, athleteId: athleteId ?? "" };
  });
}

/** The brands take turns. */
export async function connectWatch(rig: Rig, athleteId: string, name: string, turn: number): Promise<Wearer> {
  const provider = rig.simulator.provider(BRAND_NAMES[turn % BRAND_NAMES.length] ?? "");
  const { providerUserId, accessToken, refreshToken = null, expiresAt } = provider.addUser({ name });
  const tokens = { accessToken, refreshToken, expiresAt: expiresAt ? Date.parse(expiresAt) : null };
  const { id } = await adoptGrant(rig.deps, athleteId, { provider: provider.name, providerUserId, tokens });
  return { athleteId, connectionId: id, provider, user: { providerUserId } };
}
