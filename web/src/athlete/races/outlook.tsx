import { Stack } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf } from "../../api/api.ts";
import { useApi } from "../../api/queries.ts";
import { useFormat } from "../../format/use-format.ts";
import { timeAndPace } from "../../season/entries.ts";
import { Badge, FormBadge } from "../../ui/badges.tsx";
import { Figure, Note, Panel } from "../../ui/layout.tsx";
import { useAthlete } from "../athlete-page.tsx";
import { caveat } from "../fitness/caveat.ts";
import css from "./races.module.css";

export type SeasonRace = ItemOf<"GET /v1/athletes/{id}/season">;

/** A few days off end any taper. After more, the figures say only that the plan is unfinished. */
export function isPlannedFor({ unplannedDays }: SeasonRace): boolean {
  return unplannedDays <= 4;
}

export function RaceFacts({ race }: { race: SeasonRace }): ReactNode {
  const { t } = useTranslation(["season", "ui"]);
  const format = useFormat();
  const { date, sport, distanceM, priority } = race;
  const facts = [format.day(date), t(`ui:sport.${sport}`), distanceM && format.distance(distanceM, sport)];
  return [...facts, t("race.ranked", { priority })].filter(Boolean).join(" · ");
}

export function Goal({ race }: { race: SeasonRace }): ReactNode {
  const { t } = useTranslation("season");
  const format = useFormat();
  const goal = [race.goalS && timeAndPace(race, race.goalS, format), race.goal].filter(Boolean).join(" · ");
  return goal && <p className={css.goal}>{`${t("race.goal")}: ${goal}`}</p>;
}

export function Result({ race }: { race: SeasonRace }): ReactNode {
  const { t } = useTranslation(["season", "ui"]);
  const format = useFormat();
  if (!race.result) return null;
  const { activityId, timeS, distanceM, overGoalS: over } = race.result;
  const done = [timeS && format.clock(timeS), distanceM && format.distance(distanceM, race.sport)].filter(Boolean);
  return (
    <div className={css.result}>
      <Link to={`/activities/${activityId}`}>{done.join(" · ") || t(`ui:sport.${race.sport}`)}</Link>
      {over !== null && (
        <Badge tone={over <= 0 ? "good" : "neutral"}>
          {over === 0
            ? t("race.met")
            : t(over < 0 ? "race.under" : "race.over", { time: format.clock(Math.abs(over)) })}
        </Badge>
      )}
    </div>
  );
}

/** The countdown, and where the plans lead. */
export function Outlook({ race }: { race: SeasonRace }): ReactNode {
  const { t } = useTranslation("season");
  const format = useFormat();
  const { params, today } = useAthlete();
  const now = useApi("GET /v1/athletes/{id}/training", { params, query: { from: today, to: today } }).data?.items[0];
  const { daysToGo, eve, unplannedDays } = race;
  const isPlanned = isPlannedFor(race);
  const gain = (eve?.fitness ?? Number.NaN) - (now?.fitness ?? Number.NaN);
  const remark =
    eve?.fitness == null
      ? t("race.noHistory")
      : isPlanned
        ? caveat(eve, "form")
        : t("race.unplanned", { count: unplannedDays });
  return (
    <Stack gap="xs">
      <dl className={css.outlook} data-planned={isPlanned}>
        <Figure
          label={t("race.toGo")}
          value={daysToGo > 0 ? t("race.days", { count: daysToGo }) : t("race.today")}
          note={daysToGo >= 14 && `${daysToGo % 7 ? "~" : ""}${t("race.weeks", { count: Math.round(daysToGo / 7) })}`}
        />
        <Figure
          label={t("race.fitness")}
          value={format.number(eve?.fitness)}
          note={isPlanned && daysToGo > 1 && Number.isFinite(gain) && t("race.change", { change: format.signed(gain) })}
        />
        <Figure
          label={t("race.form")}
          value={format.signed(eve?.form)}
          note={isPlanned && eve?.status && <FormBadge day={eve} />}
        />
      </dl>
      {remark && <Note>{remark}</Note>}
      <Goal race={race} />
      <Result race={race} />
    </Stack>
  );
}

/** Takes no room unless there is one. */
export function NextRace(): ReactNode {
  const { t } = useTranslation("season");
  const { params, today, pathTo } = useAthlete();
  const race = useApi("GET /v1/athletes/{id}/season", { params, query: { from: today, limit: 1 } }).data?.items[0];
  return (
    race && (
      <Panel
        title={race.name}
        note={<RaceFacts race={race} />}
        actions={<Link to={pathTo("races")}>{t("race.all")}</Link>}
      >
        <Outlook race={race} />
      </Panel>
    )
  );
}
