import { IconPlus } from "@tabler/icons-react";
import { type CSSProperties, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf } from "../../api/api.ts";
import { useAll, useApi } from "../../api/queries.ts";
import { UnreadMark } from "../../comments/unread.tsx";
import { daysFrom } from "../../format/days.ts";
import { useFormat } from "../../format/use-format.ts";
import { Entries } from "../../season/chips.tsx";
import { covers } from "../../season/entries.ts";
import { SendingMark } from "../../sending/plan-sending.tsx";
import { Badge, COMPLIANCE } from "../../ui/badges.tsx";
import { explain } from "../../ui/explain.ts";
import { Note } from "../../ui/layout.tsx";
import type { Plan, PlanTarget } from "../../ui/plan-editor.tsx";
import { planTargets } from "../../ui/plan-targets.ts";
import { SportIcon, sportColour } from "../../ui/sport-icon.tsx";
import { toneStyle } from "../../ui/tone.ts";
import { type Placing, takesWorkouts } from "../library/placing.ts";
import css from "./board.module.css";
import { type Moving, movable } from "./movable.ts";
import type { Moves } from "./moves.ts";
import type { Athlete } from "./team.tsx";
import { WeekDistance } from "./week-distance.tsx";

type Day = ItemOf<"GET /v1/athletes/{id}/training">;

export interface Handling extends Moves, Moving<Plan> {
  placing: Placing;
  edit(target: PlanTarget): void;
}

interface LaneProps {
  athlete: Athlete;
  monday: string;
  /** All that the board shows, so that one athlete's lanes share their requests. */
  range: { from: string; to: string };
  handling: Handling;
  /** Each day shows its number. */
  dated?: boolean;
  /** The heading. */
  children: ReactNode;
}

/** One athlete's week. */
export function Lane({ athlete, monday, range, handling, dated, children }: LaneProps): ReactNode {
  const { t } = useTranslation(["coach", "ui"]);
  const format = useFormat();
  const [over, setOver] = useState<string | null>(null);
  const params = { id: athlete.id };
  const plans = useAll("GET /v1/athletes/{id}/plans", { params, query: range });
  const training = useApi("GET /v1/athletes/{id}/training", { params, query: { ...range, projectToday: true } });
  const done = useAll("GET /v1/athletes/{id}/activities", { params, query: range });
  const races = useAll("GET /v1/races", { query: range }).data?.filter(({ athleteId }) => athleteId === athlete.id);
  const marks = useAll("GET /v1/marks", { query: range }).data?.filter(({ athleteId }) => athleteId === athlete.id);
  const linked = new Set(plans.data?.map(({ link }) => link?.activityId));
  const unplanned = (plans.data && done.data?.filter(({ id }) => !linked.has(id)).reverse()) ?? [];
  const dates = daysFrom(monday, 7);
  const days = training.data?.items.filter(({ date }) => dates.includes(date)) ?? [];
  const placed = plans.data?.map(handling.placed) ?? [];
  const error = plans.error ?? training.error ?? done.error;

  return (
    <section
      className={css.lane}
      aria-label={`${athlete.name}, ${format.day(monday, "short")}`}
      aria-busy={plans.isPending || training.isPending}
    >
      <h2>{children}</h2>
      {dates.map((date) => {
        const day = days.find((each) => each.date === date);
        const to = { athleteIds: [athlete.id], date };
        const own = placed.filter((plan) => plan.date === date);
        return (
          <fieldset
            key={date}
            aria-label={format.day(date, "long")}
            className={css.day}
            data-today={date === training.data?.today}
            data-over={date === over}
            onDragOver={(event) => {
              if (!handling.dragged.current && !handling.placing.dragged.current) return;
              event.preventDefault();
              event.dataTransfer.dropEffect = handling.dragged.current?.athleteId === athlete.id ? "move" : "copy";
              setOver(date);
            }}
            onDragLeave={() => setOver(null)}
            onDrop={(event) => {
              takesWorkouts(handling.placing, to).onDrop(event);
              setOver(null);
              if (handling.dragged.current) handling.put(handling.dragged.current, { athleteId: athlete.id, date });
              handling.dragged.current = null;
            }}
          >
            <time dateTime={date} data-dated={dated}>
              <span>{format.day(date, "weekday")} </span>
              {Number(date.slice(8))}
            </time>
            <div className={css.plans}>
              <Entries
                races={races?.filter((race) => race.date === date) ?? []}
                marks={marks?.filter((mark) => covers(mark, date)) ?? []}
                date={date}
              />
              {own.map((plan) => (
                <PlanCard key={plan.id} plan={plan} handling={handling} />
              ))}
              {unplanned
                .filter(({ localDate }) => localDate === date)
                .map(({ id, sport, activeS, load }) => (
                  <Note key={id}>
                    <SportIcon sport={sport} size={14} /> {!!activeS && `${format.duration(activeS)} · `}
                    {t("planner.unplanned", { load: format.number(load) })}
                  </Note>
                ))}
              {day?.missing.load?.reason === "unknownDay" && own.length === 0 && <Note>{t("ui:unknownDay")}</Note>}
            </div>
            <AddPlan
              label={t("planner.add", { name: athlete.name, date: format.day(date, "long") })}
              to={to}
              handling={handling}
            />
          </fieldset>
        );
      })}
      <div className={css.outlook}>
        <WeekDistance athleteId={athlete.id} monday={monday} range={range} />
        {error ? <Note>{explain(error)}</Note> : <Outlook days={days} />}
      </div>
    </section>
  );
}

interface AddPlanProps {
  label: string;
  to: { athleteIds: string[]; date: string };
  handling: Handling;
}

/** Plans the workout that is picked in the library, or else opens the editor. */
export function AddPlan({ label: where, to, handling: { placing, edit } }: AddPlanProps): ReactNode {
  const { picked } = placing;
  const label = picked ? `${where}: ${picked.name}` : where;
  const onClick = (): void => (picked ? placing.place(picked, to) : edit(to));
  return (
    <button type="button" className={css.add} aria-label={label} title={label} onClick={onClick}>
      <IconPlus size={15} aria-hidden />
    </button>
  );
}

function PlanCard({ plan, handling }: { plan: Plan; handling: Handling }): ReactNode {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <button
      type="button"
      className={css.plan}
      style={{ ...toneStyle(COMPLIANCE[plan.status]), "--sport": sportColour(plan.sport) } as CSSProperties}
      data-status={plan.status}
      aria-describedby="planner-help"
      onClick={() => handling.edit(plan)}
      {...movable(plan, handling)}
    >
      <strong>{plan.name ?? t(`sport.${plan.sport}`)}</strong>
      <span>
        <SportIcon sport={plan.sport} size={14} /> {planTargets(plan, format).join(" · ")}
      </span>
      <SendingMark plan={plan} />
      <UnreadMark on={plan.link?.activityId ?? plan.id} />
      {plan.status !== "planned" && <em>{t(`compliance.${plan.status}`)}</em>}
    </button>
  );
}

/** Where the week leads if its plans are done, with the first day ahead that gives cause for concern. */
function Outlook({ days }: { days: Day[] }): ReactNode {
  const { t } = useTranslation(["coach", "ui"]);
  const format = useFormat();
  const sunday = days.at(-1);
  if (!sunday || sunday.fitness === null) return null;
  const ahead = days.filter(({ projected }) => projected);
  const concerns = [
    ["spike", ahead.find(({ acwrBand }) => acwrBand === "spike")],
    ["highRisk", ahead.find(({ injuryRisk }) => injuryRisk.band === "high")],
  ] as const;
  const total = days.reduce((sum, { load }) => sum + (load ?? 0), 0);
  return (
    <>
      <b>{t("load", { load: format.number(total) })}</b>
      <Note>{t("planner.bySunday", { fitness: format.number(sunday.fitness), form: format.signed(sunday.form) })}</Note>
      {sunday.provisional && <Note>{t("ui:provisional")}</Note>}
      {sunday.incomplete.includes("form") && <Note>{t("ui:daysMissing")}</Note>}
      {concerns.map(
        ([concern, day]) =>
          day && (
            <Badge key={concern} tone="bad">
              {t(`planner.${concern}`, { day: format.day(day.date, "weekday") })}
            </Badge>
          ),
      )}
    </>
  );
}
