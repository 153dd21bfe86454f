import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { mainSportOf } from "../../../../src/training/main-sport.ts";
import { useApi } from "../../api/queries.ts";
import { addDays, today } from "../../format/days.ts";
import { useFormat } from "../../format/use-format.ts";
import { SportIcon } from "../../ui/sport-icon.tsx";

/** As for the roster's main sport. */
const RECENT_DAYS = 28;

interface WeekDistanceProps {
  athleteId: string;
  monday: string;
  /** All that the board shows, so that one athlete's lanes share their requests. */
  range: { from: string; to: string };
}

/** In the athlete's main sport: what is planned, and once the week has begun, what was done. */
export function WeekDistance({ athleteId, monday, range }: WeekDistanceProps): ReactNode {
  const { t } = useTranslation("coach");
  const format = useFormat();
  const params = { id: athleteId };
  const lately = { from: addDays(today(), 1 - RECENT_DAYS), to: today() };
  const recent = useApi("GET /v1/athletes/{id}/volume", { params, query: { ...lately, by: "year" } }).data?.items;
  const shown = useApi("GET /v1/athletes/{id}/volume", { params, query: { ...range, by: "week" } }).data?.items;
  if (!recent || !shown) return null;

  const sport = mainSportOf(
    recent,
    shown.flatMap((item) => Array<typeof item>(item.planned.count).fill(item)),
  );
  const week = shown.find((item) => item.from === monday && item.sport === sport);
  if (!sport || !week || !(week.distanceM || week.planned.distanceM)) return null;
  const done = week.distanceM ?? 0;
  const planned = week.planned.distanceM;
  const text =
    planned && monday <= today()
      ? t("planner.distance", {
          done: format.number(done / format.distanceUnit(sport).metres),
          planned: format.distance(planned, sport),
        })
      : format.distance(planned || done, sport);
  return (
    <b>
      <SportIcon sport={sport} size={14} /> {text}
    </b>
  );
}
