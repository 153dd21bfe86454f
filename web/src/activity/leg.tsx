import { Button, Stack } from "@mantine/core";
import { type ReactNode, useCallback, useMemo, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries.ts";
import { useFormat } from "../format/use-format.ts";
import { averageSpeed } from "../ui/activity-row.tsx";
import { Columns, Note, Panel } from "../ui/layout.tsx";
import { SportIcon } from "../ui/sport-icon.tsx";
import { Loaded } from "../ui/states.tsx";
import css from "./activity.module.css";
import { INTERVALS, type Intervals } from "./intervals.ts";
import { Laps, type Stretch } from "./laps.tsx";
import { LinkedCharts } from "./linked-charts.tsx";
import type { Leg, LegParams } from "./measures.ts";
import { placesIn } from "./projection.ts";
import { Reps } from "./reps.tsx";
import { RouteMap } from "./route-map.tsx";
import { type Streams, sampleDrawing } from "./sample-drawing.ts";

const STREAMS = "GET /v1/activities/{id}/legs/{leg}/streams";
const CHART_POINTS = 700;

interface LegChoiceProps {
  legs: Leg[];
  chosen: number;
  onChoose(index: number): void;
}

export function LegChoice({ legs, chosen, onChoose }: LegChoiceProps): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const format = useFormat();
  return (
    <fieldset className={css.legs} aria-label={t("legs")}>
      {legs.map(({ sport, startTime, distanceM, activeS, load }, index) => (
        <button type="button" key={startTime + sport} aria-pressed={index === chosen} onClick={() => onChoose(index)}>
          <b>
            <SportIcon sport={sport} size={18} /> {format.clock(activeS)}
          </b>
          <span>{t(`ui:sport.${sport}`)}</span>
          {sport !== "transition" && (
            <span>
              {distanceM ? `${format.distance(distanceM, sport)} · ` : ""}
              {t("ui:loadOf", { load: format.number(load) })}
            </span>
          )}
        </button>
      ))}
    </fieldset>
  );
}

interface LegDetailProps {
  leg: Leg;
  params: LegParams;
  /** Under the laps. `children` go under the route. */
  main: ReactNode;
  children: ReactNode;
}

export function LegDetail({ leg, params, main, children }: LegDetailProps): ReactNode {
  const { t } = useTranslation("activity");
  const whole = useApi(STREAMS, { params, query: { points: 3000 } });
  const [zoom, setZoom] = useState<Stretch | null>(null);
  const [cursor, setCursor] = useState<number | null>(null);
  const shown = useApi(STREAMS, { params, query: { points: CHART_POINTS, ...zoom } }, { keepPrevious: true });
  const intervals = useApi(INTERVALS, { params }).data;
  const route = useMemo(() => (whole.data ? placesIn(whole.data) : []), [whole.data]);
  const charts = useRef<HTMLDivElement>(null);

  const show = useCallback(({ fromS, toS }: Stretch): void => {
    setZoom({ fromS, toS });
    charts.current?.scrollIntoView({ block: "nearest" });
  }, []);
  // The cursor moves with every twitch of the pointer, and these do not depend on it.
  const [reps, laps] = useMemo(() => {
    const shared = { sport: leg.sport, zoom, onZoom: show };
    return [
      intervals && <Reps key="reps" intervals={intervals} {...shared} />,
      <Laps key="laps" params={params} {...shared} />,
    ];
  }, [intervals, params, leg.sport, zoom, show]);

  return (
    <>
      <div ref={charts}>
        <Loaded query={whole}>
          {(all) => (
            <Loaded query={shown}>
              {(part) => (
                <Samples {...{ leg, all, part, zoom, cursor, intervals }} onZoom={setZoom} onCursor={setCursor} />
              )}
            </Loaded>
          )}
        </Loaded>
      </div>
      {reps}
      <Columns shares={[3, 2]}>
        <Stack gap="var(--gap)">
          {laps}
          {main}
        </Stack>
        <Stack gap="var(--gap)">
          {route.length > 1 && (
            <Panel title={t("route.title")}>
              <RouteMap route={route} stretch={zoom} atS={cursor === null ? undefined : shown.data?.timeS[cursor]} />
            </Panel>
          )}
          {children}
        </Stack>
      </Columns>
    </>
  );
}

interface SamplesProps {
  leg: Leg;
  all: Streams;
  /** What the charts show, in more detail when zoomed in. */
  part: Streams;
  zoom: Stretch | null;
  cursor: number | null;
  intervals: Intervals | undefined;
  onZoom(stretch: Stretch | null): void;
  onCursor(index: number | null): void;
}

function Samples({ leg, all, part, zoom, cursor, intervals, onZoom, onCursor }: SamplesProps): ReactNode {
  const { t } = useTranslation("activity");
  const format = useFormat();
  const drawing = useMemo(() => {
    const { heartRate: avgHr, powerW: avgPowerW, speedMps } = part.averages;
    const whole = { ...leg, speedMps: averageSpeed(leg) };
    const totals = zoom ? { sport: leg.sport, avgHr, avgPowerW, speedMps, ascentM: null } : whole;
    return sampleDrawing(part, all.pauses, { totals, steps: intervals?.items ?? [], t, format });
  }, [part, all, leg, zoom, intervals, t, format]);
  const select = useCallback(
    (from: number, to: number) => {
      if (to > from + 1) onZoom({ fromS: part.timeS[from] ?? 0, toS: part.timeS[to] ?? 0 });
    },
    [part, onZoom],
  );
  const hasCharts = drawing.tracks.length > 0 && part.timeS.length > 1;

  const whole = zoom && (
    <Button variant="light" size="compact-sm" onClick={() => onZoom(null)}>
      {t("charts.whole")}
    </Button>
  );
  return (
    <Panel title={t("charts.title")} note={hasCharts && t("charts.note")} actions={whole}>
      {hasCharts ? (
        <LinkedCharts drawing={drawing} cursor={cursor} onCursor={onCursor} onSelect={select} />
      ) : (
        <Note>{t("charts.none")}</Note>
      )}
    </Panel>
  );
}
