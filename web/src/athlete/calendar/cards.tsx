import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { UnreadMark } from "../../comments/unread.tsx";
import { useFormat } from "../../format/use-format.ts";
import { Entries } from "../../season/chips.tsx";
import { SendingMark } from "../../sending/plan-sending.tsx";
import { COMPLIANCE } from "../../ui/badges.tsx";
import { type Plan, PlanEditor } from "../../ui/plan-editor.tsx";
import { type ShownSport, SportIcon } from "../../ui/sport-icon.tsx";
import { toneStyle } from "../../ui/tone.ts";
import css from "./cards.module.css";
import type { Day } from "./days.ts";
import { DoneProfile, PlanProfile } from "./profiles.tsx";
import { StatusSign } from "./status-signs.tsx";

/** All that is on a day. `inFull` adds each plan's own words. */
export function DayCards({ day, inFull }: { day: Day; inFull: boolean }): ReactNode {
  const { t } = useTranslation();
  const [editing, setEditing] = useState<Plan>();
  const { date, races, marks, activities, open, isUnknown } = day;
  return (
    <div className={css.cards}>
      <Entries races={races} marks={marks} date={inFull ? undefined : date} />
      {activities.map((activity) => (
        <Done key={activity.id} activity={activity} onEdit={setEditing} />
      ))}
      {open.map((plan) => (
        <button
          key={plan.id}
          type="button"
          className={css.card}
          style={toneStyle(COMPLIANCE[plan.status])}
          aria-haspopup="dialog"
          onClick={() => setEditing(plan)}
        >
          <span className={css.name}>
            {plan.status !== "planned" && <StatusSign status={plan.status} />}
            <Name {...plan} />
          </span>
          <span className={css.amounts} data-alone>
            <PlanProfile plan={plan} />
            <Amounts {...plan} />
          </span>
          {inFull && plan.workout && <span className={css.words}>{plan.workout}</span>}
          {inFull && plan.notes && <span className={css.words}>{plan.notes}</span>}
          <SendingMark plan={plan} />
          <UnreadMark on={plan.id} />
        </button>
      ))}
      {isUnknown && activities.length + open.length === 0 && <span className={css.words}>{t("unknownDay")}</span>}
      {editing && <PlanEditor target={editing} onClose={() => setEditing(undefined)} />}
    </div>
  );
}

function Done({ activity, onEdit }: { activity: Day["activities"][number]; onEdit(plan: Plan): void }): ReactNode {
  const { t } = useTranslation(["athlete", "ui"]);
  const { id, sport, plans } = activity;
  return (
    <div className={css.card} style={toneStyle(plans[0] ? COMPLIANCE[plans[0].status] : "neutral")} data-done>
      <Link to={`/activities/${id}`} className={css.name}>
        {plans.map((plan) => (
          <StatusSign key={plan.id} status={plan.status} />
        ))}
        <Name sport={sport} name={activity.name ?? plans[0]?.name ?? null} />
      </Link>
      {activity.sportInferred && <span className={css.words}>{`${t(`ui:sport.${sport}`)} (${t("ui:inferred")})`}</span>}
      <div className={css.beside}>
        <span className={css.amounts} data-alone={plans.length === 0 || undefined}>
          <DoneProfile zones={activity.intensityProfile} />
          <Amounts {...activity} durationS={activity.activeS ?? activity.elapsedS} estimated={[]} />
        </span>
        {plans.map((plan) => (
          <button
            key={plan.id}
            type="button"
            className={css.amounts}
            aria-haspopup="dialog"
            onClick={() => onEdit(plan)}
          >
            <PlanProfile plan={plan} />
            <small>{t("calendar.asked")}</small>
            <Amounts {...plan} terse={!!activity.load} />
          </button>
        ))}
      </div>
      <UnreadMark on={id} />
    </div>
  );
}

function Name({ sport, name }: { sport: ShownSport; name: string | null }): ReactNode {
  const { t } = useTranslation();
  return (
    <>
      <SportIcon sport={sport} size={15} />
      <span>{name ?? t(`sport.${sport}`)}</span>
    </>
  );
}

type Amounted = Pick<Plan, "distanceM" | "durationS" | "load" | "estimated"> & {
  sport: ShownSport;
  /** The column beside it already says which figure is the load. */
  terse?: boolean;
};

/** Each has a row of its own in a column, so that planned and done line up. */
function Amounts({ sport, distanceM, durationS, load, estimated, terse }: Amounted): ReactNode {
  const { t } = useTranslation();
  const format = useFormat();
  const about = (amount: Plan["estimated"][number]): string => (estimated.includes(amount) ? "~" : "");
  const time = format.duration(durationS).replace(/(h\s\d\d)\smin/, "$1");
  const points = about("load") + format.number(load);
  return (
    <>
      {!!distanceM && <span data-row="distance">{about("distanceM") + format.distance(distanceM, sport)}</span>}
      {!!durationS && <span data-row="time">{about("durationS") + time}</span>}
      {!!load && <span data-row="load">{terse ? points : t("loadOf", { load: points })}</span>}
    </>
  );
}
