import type { Viewer } from "../accounts/access.ts";
import { replayNow } from "../jobs/queries.ts";
import { Refusal } from "../platform/refusal.ts";
import type { InjectedFault } from "../simulator/core/faults.ts";
import { getImport, listImportedFiles } from "../sync/imports/imports.ts";
import type { Club, Member, Rig } from "./club.ts";
import { readTrail, sendRun, type Trail } from "./follow.ts";
import { readLoop, runLoop } from "./loop.ts";
import type { OwnFiles } from "./own-files.ts";
import { newPeak, runPeak } from "./peak.ts";
import { demoRefusal } from "./refusals.ts";
import { type Action, type DemoState, type Language, type Peak, SEATS, type Seat } from "./state.ts";
import { keepTraining } from "./today.ts";

const FILES_SHOWN = 20;

/** What the panel can see and do. */
export interface Controls {
  personIn(seat: Seat): Viewer | undefined;
  state(): Promise<DemoState>;
  act(action: Action, athleteId: string, language: Language): Promise<void>;
  /** Resolves once the rig has been told to stop, and nothing begun here still uses it. */
  ended(): Promise<unknown>;
}

export function openControls(rig: Rig, { coach, admin, members }: Club, own: OwnFiles | undefined): Controls {
  const { deps } = rig;
  const people = { coach, admin, athlete: members[0]?.person, you: own?.person };
  const outages = new Map<string, InjectedFault>();
  let trail: Trail | undefined;
  let loopPlanId: string | undefined;
  let peak: Peak | null = null;
  let peaking = Promise.resolve();
  let turn: Promise<unknown> = Promise.resolve();

  /** One sender at a time, so that each knows which journeys are its own. */
  async function inTurn(act: () => Promise<unknown>): Promise<void> {
    const acting = turn.then(act);
    turn = acting.catch(() => {});
    await acting;
  }

  function logFault(err: unknown): void {
    if (!rig.stopped.aborted) deps.log.error({ err }, "A part of the demo failed.");
  }

  async function follow(member: Member, fiveTimes = false): Promise<void> {
    trail = await sendRun(rig, member, fiveTimes);
  }

  const actions: Record<Action, (member: Member, language: Language) => Promise<void>> = {
    async loop(member, language) {
      loopPlanId = await runLoop(rig, member, language);
    },
    run: (member) => follow(member),
    repeat: (member) => follow(member, true),
    async break(member) {
      const { provider } = member;
      if (!outages.has(provider.name)) outages.set(provider.name, provider.inject({ kind: "error" }));
      await follow(member);
    },
    async mend({ provider: { name } }) {
      outages.get(name)?.clear();
      outages.delete(name);
      // These would replay by themselves, but later than a visitor would wait.
      await deps.db.transact((tx) => replayNow(deps, tx, { source: name }));
    },
    async peak() {
      if (peak && peak.phase !== "over") throw demoRefusal("peakUnderWay");
      const started = newPeak();
      peak = started;
      peaking = runPeak(rig, started)
        .catch(logFault)
        .finally(() => {
          started.phase = "over";
        });
    },
  };

  /** A visitor may have disconnected, changed or erased any of them. */
  async function stillWearing(): Promise<Member[]> {
    const ids = members.map(({ connectionId }) => connectionId);
    const working = await deps.db
      .selectFrom("capabilities")
      .select("connectionId as id")
      .where("connectionId", "in", ids)
      .where("name", "=", "workouts")
      .where("trouble", "is", null)
      .execute();
    return members.filter(({ connectionId }) => working.some(({ id }) => id === connectionId));
  }

  async function filesOf({ athleteId, importId }: OwnFiles): Promise<DemoState["files"]> {
    const view = await getImport(deps.db, importId);
    const { items } = await listImportedFiles(deps.db, importId, { limit: FILES_SHOWN });
    return { athleteId, total: view.files, first: items };
  }

  const training = keepTraining(rig, members, inTurn).catch(logFault);
  return {
    personIn: (seat) => people[seat],
    async state() {
      return {
        seats: SEATS.flatMap((seat) => (people[seat] ? { seat, personId: people[seat].id } : [])),
        members: (await stillWearing()).map(({ athleteId, character: { name }, provider }) => {
          const takesPlans = deps.providers.get(provider.name)?.plans !== undefined;
          return { athleteId, name, provider: provider.name, broken: outages.has(provider.name), takesPlans };
        }),
        followed: trail ? await readTrail(rig, trail).catch(nullIfErased) : null,
        loop: loopPlanId ? await readLoop(rig, loopPlanId).catch(nullIfErased) : null,
        peak,
        files: own ? await filesOf(own).catch(nullIfErased) : null,
      };
    },
    async act(action, athleteId, language) {
      const member = (await stillWearing()).find((each) => each.athleteId === athleteId);
      if (!member) throw demoRefusal("notWearing");
      await inTurn(() => actions[action](member, language));
    },
    ended: () => Promise.all([training, peaking, turn]),
  };
}

function nullIfErased(error: unknown): null {
  if (error instanceof Refusal && error.reason === "notFound") return null;
  throw error;
}
