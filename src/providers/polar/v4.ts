import { z } from "zod";
import { startOf, type WorkoutNotice } from "../../vocabulary/notice.ts";
import { createClient, onBehalfOf, sameOriginAs } from "../client.ts";
import { ProviderError } from "../errors.ts";
import { createOAuth } from "../oauth.ts";
import { beganIn, newestFirst } from "../pages.ts";
import type { History, HistoryConsent, Pager, Provider } from "../provider.ts";
import type { Session } from "../session.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { DAY_MS, MINUTE_MS } from "../time.ts";
import type { HttpReply } from "../transport.ts";
import { orNull, readReply, text } from "../wire.ts";
import { originalOf, reference, sessionNotice, sessionSchema } from "./sessions.ts";

type Syncing = Pick<Provider, "history" | "fetch">;

const DAYS_A_CALL = 90;
const FEATURES = ["samples", "laps", "routes", "pause-times"].map((name) => `&features=${name}`).join("");
const UNSURE_OF_REACH = "Polar may withhold workouts from more than about 90 days before you first connected.";

/** Empty lists are left out. */
const listReply = z.object({ trainingSessions: z.array(orNull(sessionSchema)).default([]) });
const dayReply = z.object({ trainingSessions: z.array(z.unknown()).default([]) });
const sportList = z.array(orNull(z.object({ id: reference, name: text })));
const sportsReply = z.union([sportList, z.object({ sports: sportList }).transform(({ sports }) => sports)]);
const identified = z.object({ identifier: reference });
const sampled = z.object({ samples: z.object({ samples: z.array(z.unknown()).min(1) }) });
const exercisesOf = z.object({ exercises: z.array(z.unknown()).catch([]) });

const sessionDetail = z.object({ sessionId: z.string(), day: z.iso.date() });
/** `known` are the starts of the workouts that v3 has, since nothing links its ids to v4's. */
const cursorSchema = z.object({ endDay: z.number(), known: z.array(z.number()) });

/** Adds the past that v3 withholds, if the operator has opted in. The athlete consents to it separately. */
export function withV4History(v3: Syncing, settings: Settings, context: ProviderContext): Syncing {
  const base = new URL("../v4/data", `${settings.apiUrl}/`).href;
  const client = createClient(context, { label: "Polar", allows: sameOriginAs(base) });
  let sports: Map<string, string> | undefined;

  function ask(session: Session, what: string, path: string): Promise<HttpReply> {
    const accessToken = session.historyToken ?? "";
    return client(onBehalfOf({ ...session, accessToken }, { what, url: base + path, download: true }));
  }

  async function sportNames(session: Session): Promise<Map<string, string>> {
    if (sports) return sports;
    const listed = readReply(sportsReply, await ask(session, "its sports", "/sports/list"), "Polar's list of sports");
    sports = new Map(listed.flatMap((sport) => (sport?.name ? [[sport.id.id, sport.name]] : [])));
    return sports;
  }

  const page: Pager = async (session, period, cursor) => {
    const place = cursorSchema.safeParse(cursor).data;
    if (!session.historyToken || !place) {
      const recent = await v3.history.page(session, period, null);
      if (!session.historyToken) return recent;
      // The list goes by the athlete's own calendar, so a day more is asked for at each end.
      const next = {
        endDay: Math.ceil(period.to / DAY_MS) + 1,
        known: recent.notices.flatMap((one) => startOf(one) ?? []),
      };
      return { notices: recent.notices, next };
    }
    const firstDay = Math.floor(period.from / DAY_MS) - 1;
    const startDay = Math.max(place.endDay - DAYS_A_CALL, firstDay);
    const names = await sportNames(session);
    const reply = await ask(session, "past workouts", sessionsPath(startDay, place.endDay));
    const isNew = (notice: WorkoutNotice): boolean =>
      place.known.every((start) => Math.abs(start - (startOf(notice) ?? 0)) > MINUTE_MS);
    const notices = readReply(listReply, reply, "Polar's list of past workouts")
      .trainingSessions.flatMap((one) => (one ? sessionNotice(one, names) : []))
      .filter(beganIn(period))
      .filter(isNew);
    const end =
      startDay > firstDay ? { next: { ...place, endDay: startDay } } : { next: null, shortfall: UNSURE_OF_REACH };
    return { notices: newestFirst(notices), ...end };
  };

  const fetch: Provider["fetch"] = async (session, notice, attempt) => {
    const { summary } = notice;
    const wanted = sessionDetail.safeParse(notice.detail).data;
    if (!wanted || !summary) return v3.fetch(session, notice, attempt);
    if (!session.historyToken) {
      return {
        found: "summary",
        summary,
        why: "Polar gave only the totals. To try for the rest, get older workouts again.",
      };
    }
    // There is no call for one session.
    const day = Date.parse(wanted.day) / DAY_MS;
    const reply = await ask(session, "a day's workouts", sessionsPath(day, day + 1) + FEATURES).catch(
      (error: unknown) => {
        // Polar has been seen to refuse the features that it documents, which must not cost the totals.
        if (error instanceof ProviderError && error.trouble.kind === "permanent") return undefined;
        throw error;
      },
    );
    const sessions = reply ? readReply(dayReply, reply, "Polar's workouts of a day").trainingSessions : [];
    const whole = sessions.find((one) => identified.safeParse(one).data?.identifier.id === wanted.sessionId);
    if (!exercisesOf.safeParse(whole).data?.exercises.some((exercise) => sampled.safeParse(exercise).success)) {
      return { found: "summary", summary, why: "Polar has no samples for this workout, so only its totals are shown." };
    }
    return { found: "file", originals: [originalOf(whole, await sportNames(session))], summary };
  };

  const consent = consentIfOn(settings, context);
  const history: History = consent ? { ...v3.history, consent, page } : v3.history;
  // Whatever was listed before the setting went off keeps its totals.
  return { history, fetch };
}

function consentIfOn(settings: Settings, context: ProviderContext): HistoryConsent | undefined {
  const isOn = z.stringbool().safeParse(settings.optional("V4_HISTORY") ?? "false").data;
  if (isOn === undefined) settings.report("V4_HISTORY", "must be true or false. Correct it");
  if (!isOn) return undefined;
  const auth = settings.address("V4_AUTH_URL", "https://auth.polar.com/oauth");
  const endpoints = { authorizeUrl: `${auth}/authorize`, tokenUrl: `${auth}/token` };
  const oauth = createOAuth({ ...settings, ...endpoints }, context, { label: "Polar", credentialsIn: "header" });
  return {
    consentUrl: (consent) => oauth.consentUrl(consent, { scope: "training_sessions:read sports:read" }),
    redeem: async ({ redirectUri }, query) => (await oauth.redeem(query, { redirect_uri: redirectUri })).tokens,
    refresh: oauth.refresh,
  };
}

/** Polar takes a local time with no zone and no fraction, and leaves out the end. */
function sessionsPath(fromDay: number, toDay: number): string {
  const [from, to] = [fromDay, toDay].map((day) => new Date(day * DAY_MS).toISOString().slice(0, 19));
  return `/training-sessions/list?from=${from}&to=${to}`;
}
