import type { Instant } from "../../vocabulary/workout.ts";
import { type Client, onBehalfOf, withQuery } from "../client.ts";
import { ProviderError, troubleOf } from "../errors.ts";
import type { History, Page, Session } from "../provider.ts";
import type { Settings } from "../settings.ts";
import { DAY_MS, MINUTE_MS } from "../time.ts";
import type { HttpReply } from "../transport.ts";

const MAX_REQUEST_MS = 30 * DAY_MS;
const TOO_OLD = "Garmin shares only about a month of workouts from before you first connected.";
const NOT_ALLOWED = "Garmin shares past workouts only if Historical Data is switched on when you connect.";
const ASKED_BEFORE = "Garmin sends past workouts only once, and some of these have been asked for before.";

/** The cursor is the end of the next period to ask for, as each request works back from the one before. */
export function createHistory(api: Client, settings: Settings): History {
  function ask(session: Session, from: Instant, to: Instant, expect: number[]): Promise<HttpReply> {
    const url = withQuery(`${settings.apiUrl}/backfill/activities`, {
      summaryStartTimeInSeconds: Math.floor(from / 1000),
      summaryEndTimeInSeconds: Math.floor(to / 1000),
    });
    return api(onBehalfOf(session, { what: "past workouts", url, expect }));
  }

  return {
    arrivesBy: "webhook",
    reachDays: 30,
    async page(session, period, cursor) {
      const to = Number(cursor ?? period.to);
      const from = Math.max(period.from, to - MAX_REQUEST_MS);
      const next = from - period.from >= 1000 ? from : null;
      const reply = await ask(session, from, to, [400, 401, 409]).catch((error) => {
        // The permission for history is apart from the one for live workouts, which go on without it.
        if (troubleOf(error) !== "forbidden") throw error;
      });
      if (!reply) return last(NOT_ALLOWED);
      if (reply.status < 300) return { notices: [], next };
      if (reply.status === 409) return { notices: [], next, shortfall: ASKED_BEFORE };

      const floor = earliestStartIn(reply);
      if (floor !== null) {
        // The floor can move with the clock, so asking from the floor itself would be too early again.
        if (floor + MINUTE_MS < to) await ask(session, floor + MINUTE_MS, to, [409]);
        return last(TOO_OLD);
      }
      const message = `Garmin answered ${reply.status} when asked for past workouts.`;
      if (reply.status === 400) throw new ProviderError({ kind: "permanent" }, message);
      // Garmin has been seen to answer 401 to a period that is too old, which must not disconnect the athlete.
      await api(onBehalfOf(session, { what: "the athlete's id", url: `${settings.apiUrl}/user/id` }));
      return last(TOO_OLD);
    },
  };
}

function last(shortfall: string): Page {
  return { notices: [], next: null, shortfall };
}

function earliestStartIn(reply: HttpReply): Instant | null {
  const time = /min start time of (\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?)(?:\.\d*)?([+-]\d\d:\d\d)?/.exec(
    reply.body.toString(),
  );
  return (time && Date.parse(`${time[1]}${time[2] ?? "Z"}`)) || null;
}
