import { getPerson } from "../../accounts/people.ts";
import { getAthlete } from "../../athletes/athletes.ts";
import { dateInZone } from "../../athletes/local-time.ts";
import { listMarks } from "../../plans/marks/marks.ts";
import type { MarkView } from "../../plans/marks/view.ts";
import { racesFrom } from "../../plans/races/races.ts";
import type { RaceView } from "../../plans/races/view.ts";
import { plansBetween } from "../../plans/stored-plans.ts";
import type { StoredPlan } from "../../plans/view.ts";
import { HOUR, SECOND } from "../../platform/clock.ts";
import { allPages } from "../../platform/page.ts";
import { addDays } from "../../training/dates.ts";
import { cut } from "../../vocabulary/text.ts";
import type { NotifyDeps } from "../deps.ts";
import { amountsOf, type Reader, sportName } from "../figures.ts";
import { findFeed } from "./feeds.ts";

const DAYS_BACK = 90;
const DAYS_AHEAD = 730;

const WORDS = {
  en: { race: "Race", priority: "Priority", goal: "Goal", rest: "Rest day", away: "Away", note: "Note" },
  es: {
    race: "Competición",
    priority: "Prioridad",
    goal: "Objetivo",
    rest: "Descanso",
    away: "Ausencia",
    note: "Nota",
  },
};

/** Whole days, since a plan has a date and no time. */
interface Item {
  /** Follows from the id alone, so a calendar moves or renames its event and never doubles it. */
  uid: string;
  from: string;
  to: string;
  title: string[];
  lines: (string | null)[];
  notes: string | null;
  path: string;
}

/** The iCalendar text at a feed's address. */
export async function calendarAt({ db, clock, settings }: NotifyDeps, token: string): Promise<string> {
  const feed = await findFeed(db, token);
  const athlete = await getAthlete(db, feed.athleteId);
  const maker = feed.madeBy ? await getPerson(db, feed.madeBy) : null;
  const reader = { language: feed.language, units: maker?.units ?? null };
  const today = dateInZone(clock.now(), athlete.timeZone);
  const [from, to] = [addDays(today, -DAYS_BACK), addDays(today, DAYS_AHEAD)];
  const plans = await plansBetween(db, [athlete.id], from, to);
  const races = await racesFrom(db, [athlete.id], from);
  const marks = await allPages((page) => listMarks(db, [athlete.id], { ...page, from, to }));
  const page = maker?.athleteId === athlete.id ? "/calendar" : `/athletes/${athlete.id}/calendar`;
  const items = [
    ...plans.map((plan) => planItem(plan, reader)),
    ...races.map((race) => raceItem(race, reader, page)),
    ...marks.filter(({ kind }) => kind !== "note" || feed.notes).map((mark) => markItem(mark, reader, page)),
  ];

  const { default: ical, ICalEventTransparency } = await import("ical-generator");
  const calendar = ical({
    name: `${athlete.name} · Lapwing`,
    prodId: { company: "Lapwing", product: "Lapwing", language: feed.language.toUpperCase() },
    ttl: HOUR / SECOND,
  });
  for (const { uid, from, to, title, lines, notes, path } of items) {
    const url = settings.publicUrl + path;
    calendar.createEvent({
      id: `${uid}@lapwing`,
      stamp: new Date(clock.now()),
      allDay: true,
      start: new Date(from),
      end: new Date(addDays(to, 1)),
      summary: title.join(" · "),
      // Several calendars show no URL, so the description repeats it.
      description: [...lines, feed.notes ? notes : null, url].filter(Boolean).join("\n\n"),
      url,
      transparency: ICalEventTransparency.TRANSPARENT,
    });
  }
  return `${calendar}\r\n`;
}

function planItem(plan: StoredPlan, reader: Reader): Item {
  const { id, date, sport, name, workout, notes, estimated } = plan;
  const asked = (amount: "distanceM" | "durationS"): number | null =>
    estimated.includes(amount) ? null : plan[amount];
  return {
    uid: `plan-${id}`,
    from: date,
    to: date,
    title: [name ?? sportName(sport, reader), ...amountsOf(sport, asked("distanceM"), asked("durationS"), reader)],
    lines: [name && sportName(sport, reader), workout],
    notes,
    path: `/plans/${id}`,
  };
}

function raceItem(
  { id, date, name, sport, priority, distanceM, goalS, goal }: RaceView,
  reader: Reader,
  path: string,
): Item {
  const words = WORDS[reader.language];
  const facts = [
    sportName(sport, reader),
    `${words.priority} ${priority}`,
    goalS ? `${words.goal} ${stopwatch(goalS)}` : [],
  ];
  return {
    uid: `race-${id}`,
    from: date,
    to: date,
    title: [`${words.race}: ${name}`, ...amountsOf(sport, distanceM, null, reader)],
    lines: [facts.flat().join(" · ")],
    notes: goal,
    path,
  };
}

function stopwatch(seconds: number): string {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 3600)}:${new Date(whole * SECOND).toISOString().slice(14, 19)}`;
}

/** The text of a day away often names an illness, so it counts as a note. */
function markItem({ id, kind, startDate, endDate, text }: MarkView, { language }: Reader, path: string): Item {
  const title = [WORDS[language][kind], kind === "note" && text ? cut(text.replace(/\s+/g, " "), 60) : []].flat();
  return { uid: `mark-${id}`, from: startDate, to: endDate, title, lines: [], notes: text, path };
}
