import type { Instant } from "../../vocabulary/workout.ts";
import { type Client, onBehalfOf, withQuery } from "../client.ts";
import { ProviderError, troubleOf } from "../errors.ts";
import type { History, Page, Pager } from "../provider.ts";
import type { Session } from "../session.ts";
import type { Settings } from "../settings.ts";
import { DAY_MS, MINUTE_MS, type Period } from "../time.ts";
import type { HttpReply } from "../transport.ts";

export const REACH_DAYS = 30;
const MAX_REQUEST_MS = 30 * DAY_MS;
const TOO_OLD = "Garmin shares only about a month of workouts from before you first connected.";
/** Garmin refuses alike for the key's tier and for the athlete's choice, and only on one tier can the athlete help. */
const NO_HISTORY = "Garmin does not share past workouts with this installation. Import your Garmin account export.";
const SWITCHED_OFF = "Garmin shares past workouts only if Historical Data is switched on when you connect.";
const ASKED_BEFORE = "Garmin sends past workouts only once, and some of these have been asked for before.";
const REASONS: Record<string, Page["shortfallReason"]> = { [NO_HISTORY]: "notOffered", [SWITCHED_OFF]: "notAllowed" };

/** No call tells a key's tier. So where the operator has not said it, nothing is promised and history is asked for. */
export function createHistory(api: Client, settings: Settings): History {
  const tier = settings.optional("TIER")?.toLowerCase();
  const arrivesBy = "webhook";
  if (tier === "starter") return { arrivesBy, reachDays: 0, page: async () => last(NO_HISTORY) };
  if (tier === "enterprise") return { arrivesBy, reachDays: REACH_DAYS, page: backfill(api, settings, SWITCHED_OFF) };
  if (tier) settings.report("TIER", "must be starter or enterprise. Correct it");
  return { arrivesBy, reachDays: 0, mayReachDays: REACH_DAYS, page: backfill(api, settings, NO_HISTORY) };
}

/** What Garmin accepts, it sends later by the usual webhook. */
export function askForPast(
  api: Client,
  { apiUrl }: Settings,
  session: Session,
  { type, from, to, ...call }: Period & { type: string; what: string; expect: number[] },
): Promise<HttpReply> {
  const url = withQuery(`${apiUrl}/backfill/${type}`, {
    summaryStartTimeInSeconds: Math.floor(from / 1000),
    summaryEndTimeInSeconds: Math.floor(to / 1000),
  });
  return api(onBehalfOf(session, { ...call, url }));
}

/** The cursor is the end of the next period to ask for, as each request works back from the one before. */
function backfill(api: Client, settings: Settings, refused: string): Pager {
  function ask(session: Session, from: Instant, to: Instant, expect: number[]): Promise<HttpReply> {
    return askForPast(api, settings, session, { type: "activities", what: "past workouts", from, to, expect });
  }

  return async (session, period, cursor) => {
    const to = Number(cursor ?? period.to);
    const from = Math.max(period.from, to - MAX_REQUEST_MS);
    const next = from - period.from >= 1000 ? from : null;
    const reply = await ask(session, from, to, [400, 409]).catch(async (error: unknown) => {
      // History has a permission of its own, so its refusal stands against the token only if that fails elsewhere too.
      if (troubleOf(error) === "unauthorized") {
        await api(onBehalfOf(session, { what: "the athlete's id", url: `${settings.apiUrl}/user/id` }));
      } else if (troubleOf(error) !== "forbidden") throw error;
    });
    const accepted = cursor === null ? {} : { wholeFrom: to };
    // Garmin has been seen to refuse a period that is too old in the same way.
    if (!reply) return { ...last(cursor === null ? refused : TOO_OLD), ...accepted };
    if (reply.status < 300) return { notices: [], next };
    if (reply.status === 409) return { notices: [], next, shortfall: ASKED_BEFORE, ...accepted };

    const floor = earliestStartIn(reply);
    if (floor === null)
      throw new ProviderError({ kind: "permanent" }, "Garmin answered 400 when asked for past workouts.");
    // The floor can move with the clock, so asking from the floor itself would be too early again.
    const earliest = floor + MINUTE_MS;
    const isAccepted = earliest < to && (await ask(session, earliest, to, [409])).status < 300;
    return { ...last(TOO_OLD), ...(isAccepted ? { wholeFrom: earliest } : accepted) };
  };
}

function last(shortfall: string): Page {
  const shortfallReason = REASONS[shortfall];
  return { notices: [], next: null, shortfall, ...(shortfallReason && { shortfallReason }) };
}

export function earliestStartIn(reply: HttpReply): Instant | null {
  const time = /min start time of (\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?)(?:\.\d*)?([+-]\d\d:\d\d)?/.exec(
    reply.body.toString(),
  );
  return (time && Date.parse(`${time[1]}${time[2] ?? "Z"}`)) || null;
}
