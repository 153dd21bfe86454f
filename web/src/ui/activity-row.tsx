import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ReplyOf } from "../api/api.ts";
import { UnreadMark } from "../comments/unread.tsx";
import { useFormat } from "../format/use-format.ts";
import css from "./activity-row.module.css";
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

interface ActivityRowProps {
  activity: Activity;
  /** The athlete's name, in a list of several athletes' activities. */
  athlete?: string | undefined;
  /** Beside the totals, such as how it went against its plan. */
  children?: ReactNode;
}

/** An item of `<Rows>`. */
export function ActivityRow({ activity, athlete, children }: ActivityRowProps): ReactNode {
  const { t } = useTranslation();
  const format = useFormat();
  const { sport, distanceM, activeS } = activity;
  const name = activity.name ?? t(`sport.${sport}`);
  return (
    <li className={css.row}>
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
          {distanceM && activeS && sport !== "multisport" ? (
            <span>{format.pace(distanceM / activeS, sport)}</span>
          ) : null}
          {children}
          <UnreadMark on={activity.id} />
        </div>
        <div className={css.credit}>
          {format.day(activity.localDate)}, {format.localTime(activity.startTime, activity.utcOffsetS)}
          <Attribution recordings={activity.recordings} />
        </div>
      </div>
      <div className={css.load}>
        <b>{format.number(activity.load)}</b> {t("figure.load")}
      </div>
    </li>
  );
}
