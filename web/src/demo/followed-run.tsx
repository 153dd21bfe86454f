import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { causeSentence } from "../activity/causes.ts";
import { STOPS, timeSince } from "../activity/stops.ts";
import { useMe } from "../api/session.ts";
import { useFormat } from "../format/use-format.ts";
import { Badge } from "../ui/badges.tsx";
import type { Tone } from "../ui/tone.ts";
import css from "./panel.module.css";
import type { Copy, Followed } from "./state.ts";

type Journey = NonNullable<Followed["journey"]>;

const TONES: Record<Copy["fate"], Tone> = {
  pending: "neutral",
  stored: "good",
  failed: "bad",
  queue: "info",
  registry: "info",
  matching: "info",
  reread: "info",
};

export function FollowedRun({ run: { athleteId, copies, journey, activities } }: { run: Followed }): ReactNode {
  const { t } = useTranslation("demo");
  const activityId = journey?.activityId;
  return (
    <>
      {copies.length > 1 && (
        <section>
          <h3>{t("copies.title")}</h3>
          <ol className={css.list}>
            {copies.map(({ sentAs, fate }, index) => (
              <li key={index}>
                {t(`copies.${sentAs}`)}
                <Badge tone={TONES[fate]}>{t(`fate.${fate}`)}</Badge>
              </li>
            ))}
          </ol>
          {copies.some(({ fate }) => fate === "reread") && <p className={css.note}>{t("copies.reread")}</p>}
          <p className={css.verdict} role="status">
            {t("copies.verdict", { count: activities })}
          </p>
        </section>
      )}
      <section>
        <h3>
          {t("journey.title")}
          {activityId && (
            <ActivityLink athleteId={athleteId} activityId={activityId} seat="coach">
              {t("journey.open")}
            </ActivityLink>
          )}
        </h3>
        {journey ? <Stops journey={journey} /> : <p className={css.note}>{t("journey.none")}</p>}
      </section>
    </>
  );
}

function Stops({ journey: { receivedAt, attempts, state, activityId } }: { journey: Journey }): ReactNode {
  const { t } = useTranslation("demo");
  const format = useFormat();
  const last = attempts.at(-1);
  const steps = last?.outcome === "done" ? last.steps : [];
  const setbacks = attempts.filter(({ outcome }) => outcome === "failed" || outcome === "rejected");

  const since = (at: string): string => timeSince(receivedAt, at, format);

  const stalled = state === "retrying" || state === "waiting" || state === "dead" || state === "dropped";
  return (
    <>
      <ol className={css.stops}>
        <li data-state="passed">{t("stop.received")}</li>
        {setbacks.map(({ endedAt, code }, index) => (
          <li key={endedAt} data-state="failed">
            {t("journey.failed", { number: index + 1 })} <span>{since(endedAt)}</span>
            <small>{causeSentence(code)}</small>
          </li>
        ))}
        {!stalled &&
          STOPS.map((stop) => {
            const at = steps.find(({ name }) => name === stop)?.at;
            return (
              <li key={stop} data-state={at ? "passed" : "ahead"}>
                {t(`stop.${stop}`)} <span>{at && since(at)}</span>
              </li>
            );
          })}
      </ol>
      <p className={css.note} role="status">
        {stalled && activityId && `${t("journey.summaryStands")} `}
        {stalled && t(`journey.${state}`)}
        {state === "summaryOnly" && t("journey.summaryStands")}
      </p>
    </>
  );
}

interface ActivityLinkProps {
  athleteId: string;
  activityId: string;
  /** Whom to become, for a visitor who may not see it as they are. */
  seat: "coach" | "you";
  children: ReactNode;
}

export function ActivityLink({ athleteId, activityId, seat, children }: ActivityLinkProps): ReactNode {
  const me = useMe();
  const path = `/activities/${activityId}`;
  const maySee = me.roles.includes("coach") || me.athleteId === athleteId;
  return maySee ? <Link to={path}>{children}</Link> : <a href={`/demo/enter/${seat}?next=${path}`}>{children}</a>;
}
