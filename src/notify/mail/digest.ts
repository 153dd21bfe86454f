import { athletesSeenBy } from "../../accounts/access.ts";
import { listAthletes } from "../../athletes/athletes.ts";
import { byAthlete } from "../../athletes/by-athlete.ts";
import { dateAtOffset, zoneOffsetS } from "../../athletes/local-time.ts";
import { listActivities } from "../../calendar/search.ts";
import { attentionShelf, listAttention } from "../../coaching/attention/attention.ts";
import { inboxOf } from "../../coaching/comments/inbox.ts";
import { listPlans } from "../../plans/list.ts";
import { listRaces } from "../../plans/races/races.ts";
import { HOUR, SECOND } from "../../platform/clock.ts";
import { idOf } from "../../platform/ids.ts";
import { allPages } from "../../platform/page.ts";
import { addDays } from "../../training/dates.ts";
import type { NotifyDeps } from "../deps.ts";
import { amountsOf, dayName, sportName } from "../figures.ts";
import type { Entry, Letter } from "./letter.ts";
import { type Mail, queueMail } from "./outbox.ts";
import { worded } from "./reasons.ts";
import { type Recipient, recipientOf, takes } from "./recipient.ts";
import { WORDS } from "./words.ts";

/** A server that was down at the chosen hour catches up, but not in the evening. */
const HOURS_LATE = 6;
/** A digest that the mail server would not take for this long has been overtaken by the day. */
const STALE_MS = 12 * HOUR;

/** Its id follows from the coach and their local date, so neither two processes nor a change of clocks make a second. */
export async function queueDigests(deps: NotifyDeps): Promise<void> {
  const now = deps.clock.now();
  const coaches = await deps.db
    .selectFrom("mailChoices")
    .innerJoin("people", "people.id", "mailChoices.personId")
    .leftJoin("profileOwners", "profileOwners.personId", "people.id")
    .leftJoin("athletes", "athletes.id", "profileOwners.athleteId")
    .select(["people.id as personId", "digestHour", "mailChoices.timeZone as chosen", "athletes.timeZone"])
    .where((eb) => eb.and({ digest: 1, coach: 1 }))
    .execute();
  const queued = await deps.db.selectFrom("mails").select("id").where("kind", "=", "digest").execute();
  const known = new Set(queued.map(({ id }) => id));
  for (const { personId, digestHour, chosen, timeZone } of coaches) {
    const offsetS = zoneOffsetS(chosen ?? timeZone ?? "UTC", now);
    const late = new Date(now + offsetS * SECOND).getUTCHours() - digestHour;
    const date = dateAtOffset(now, offsetS);
    const id = idOf("digest", personId, date);
    if (late < 0 || late >= HOURS_LATE || known.has(id)) continue;
    await deps.db.transact((tx) => queueMail(deps, tx, { id, kind: "digest", personId, date }));
  }
}

/** Null on a day with nothing to say. */
export async function digestLetter(deps: NotifyDeps, { personId, date, createdAt }: Mail): Promise<Letter | null> {
  const { db, settings } = deps;
  const to = await recipientOf(db, personId ?? "");
  if (!date || !takes(to, "digest") || !to.roles.includes("coach") || deps.clock.now() - createdAt > STALE_MS)
    return null;

  const among = athletesSeenBy(db, to.viewer);
  const eve = addDays(date, -1);
  const athletes = await allPages((page) => listAthletes(among, page));
  const plans = await allPages((page) => listPlans(deps, among, { ...page, from: date, to: date }));
  const done = await allPages((page) => listActivities(db, among, { ...page, from: eve, to: eve }));
  const races = await allPages((page) => listRaces(db, among, { ...page, from: date, to: addDays(date, 6) }));
  const unread = (await inboxOf(db, to.viewer)).flatMap(({ unreadIds }) => unreadIds).length;

  // By name, since the attention list's own order would tell of the reasons that are left out.
  athletes.sort((a, b) => a.name.localeCompare(b.name, to.language));
  function entries(lines: { athleteId: string; text: string }[]): Entry[] {
    const linesOf = byAthlete(lines);
    return athletes
      .filter(({ id }) => linesOf(id).length > 0)
      .map(({ id, name }) => ({
        title: name,
        url: `${settings.publicUrl}/athletes/${id}`,
        lines: linesOf(id).map(({ text }) => text),
      }));
  }

  // A workout's name may tell of an injury, so each goes by its sport.
  const planned = plans.map(({ athleteId, sport, distanceM, durationS }) => ({
    athleteId,
    text: [sportName(sport, to), ...amountsOf(sport, distanceM, durationS, to)].join(" · "),
  }));
  const trained = done.toReversed().map(({ athleteId, sport, distanceM, activeS }) => ({
    athleteId,
    text: [sportName(sport, to), ...amountsOf(sport, distanceM, activeS, to)].join(" · "),
  }));
  const racing = races.map(({ athleteId, name, date }) => ({
    athleteId,
    text: `${name} · ${dayName(date, to, "long")}`,
  }));
  const credits = done.flatMap(({ recordings }) => recordings.flatMap(({ attribution }) => attribution?.text ?? []));
  const { digest: words, comments } = WORDS[to.language];
  const sections = [
    { heading: words.attention, entries: entries(await attentionFor(deps, to)) },
    { heading: words.races, entries: entries(racing) },
    { heading: words.today, entries: entries(planned) },
    { heading: words.yesterday, entries: entries(trained) },
  ];
  if (unread === 0 && sections.every((section) => section.entries.length === 0)) return null;

  // Said whether or not anything was left out, so that it tells nothing.
  const isWhole = (["injuries", "risk", "recovery"] as const).every((detail) => to.choices.details.includes(detail));
  return {
    to,
    subject: words.subject(dayName(date, to, "long")),
    lead: unread > 0 ? `${comments.subject(unread)}.` : "",
    sections,
    action: { label: words.action, url: `${settings.publicUrl}/` },
    notes: [isWhole ? [] : words.leftOut, [...new Set(credits)].join(" · ") || []].flat(),
  };
}

async function attentionFor(deps: NotifyDeps, to: Recipient): Promise<{ athleteId: string; text: string }[]> {
  // A worker keeps no summaries beyond the one mail.
  const reading = { ...deps, shelves: { attention: attentionShelf() } };
  const needing = await allPages((page) => listAttention(reading, to.viewer, athletesSeenBy(deps.db, to.viewer), page));
  return needing.flatMap(({ athleteId, reasons }) =>
    reasons
      .map((reason) => worded(reason, to.language))
      .filter(({ detail }) => detail === null || to.choices.details.includes(detail))
      .map((sentence) => ({ athleteId, text: sentence[to.language] })),
  );
}
