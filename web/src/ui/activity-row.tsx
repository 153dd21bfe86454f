import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ReplyOf } from "../api/api.ts";
import { UnreadMark } from "../comments/unread.tsx";
import { useFormat } from "../format/use-format.ts";
import css from "./activity-row.module.css";
import { Outline } from "./outline.tsx";
import { SportIcon } from "./sport-icon.tsx";

export type Activity = ReplyOf<"GET /v1/activities/{id}">;

/** Providers' terms require this wherever their recordings are shown. */
export function Attribution({ recordings }: Pick<Activity, "recordings">): ReactNode {
  const credits = new Map(
    recordings.flatMap(({ attribution }) => (attribution ? [[attribution.text, attribution.link]] : [])),
  );
  return [...credits].map(([text, link]) => (
    <span key={text} className={css.credit}>
      {" · "}
      {text}{" "}
      {link && (
        <a href={link.url} target="_blank" rel="noreferrer">
          {link.text}
        </a>
      )}
    </span>
  ));
}

/** In m/s. A swim's leaves out the rests at the wall, as its load does. */
export function averageSpeed({
  sport,
  distanceM,
  activeS,
  movingS,
}: Pick<Activity, "sport" | "distanceM" | "activeS" | "movingS">): number | null {
  const seconds = (sport === "swim" && movingS) || activeS;
  return distanceM && seconds && sport !== "multisport" ? distanceM / seconds : null;
}

interface ActivityRowProps {
  activity: Activity;
  /** The athlete's name, in a list of several athletes' activities. */
  athlete?: string | undefined;
  /** At the start of the row, such as a box to tick. */
  before?: ReactNode;
  /** Beside the totals, such as how it went against its plan. */
  children?: ReactNode;
}

/** An item of `<Rows>`. */
export function ActivityRow({ activity, athlete, before, children }: ActivityRowProps): ReactNode {
  const { t } = useTranslation();
  const format = useFormat();
  const { sport, kind, distanceM, activeS } = activity;
  const speed = averageSpeed(activity);
  const name = activity.name ?? t(`sport.${sport}`);
  return (
    <li className={css.row}>
      {before}
      <SportIcon sport={sport} />
      <div className={css.text}>
        <Link to={`/activities/${activity.id}`} className={css.name}>
          {athlete ? (
            <>
              {athlete} <span>· {name}</span>
            </>
          ) : (
            name
          )}
        </Link>
        <div className={css.totals}>
          {distanceM ? <span>{format.distance(distanceM, sport)}</span> : null}
          <span>{format.duration(activeS ?? activity.elapsedS)}</span>
          {speed && <span>{format.pace(speed, sport)}</span>}
          {children}
          <UnreadMark on={activity.id} />
        </div>
        <div className={css.credit}>
          {format.day(activity.localDate)}, {format.localTime(activity.startTime, activity.utcOffsetS)}
          {kind && ` · ${t(`kind.${kind}`)}`}
          {activity.sportInferred && ` · ${t(`sport.${sport}`)} (${t("inferred")})`}
          <Attribution recordings={activity.recordings} />
        </div>
      </div>
      <Outline points={activity.outline} />
      <div className={css.load}>
        <b>{format.number(activity.load)}</b> {t("figure.load")}
      </div>
    </li>
  );
}
