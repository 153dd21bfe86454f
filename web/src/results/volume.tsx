import { ActionIcon, NativeSelect, SegmentedControl } from "@mantine/core";
import { IconChartBar, IconChevronLeft, IconChevronRight } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { SPORTS } from "../../../src/vocabulary/sport.ts";
import { useApi } from "../api/queries.ts";
import { AthletePage, aboutAthlete, useAthlete } from "../athlete/athlete-page.tsx";
import { MissingDays } from "../athlete/sync/unknown-days.tsx";
import { addDays } from "../format/days.ts";
import { useFormat } from "../format/use-format.ts";
import { Credits } from "../ui/credits.tsx";
import { Columns, Panel } from "../ui/layout.tsx";
import { sportColour } from "../ui/sport-icon.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { Bars, Key } from "./bars.tsx";
import { BySport } from "./by-sport.tsx";
import { shifted, startOf, UNITS, type Unit, yearBefore } from "./periods.ts";
import css from "./results.module.css";
import { useView } from "./view.ts";
import { type Volume, VolumeZones } from "./volume-zones.tsx";

const MEASURES = ["distanceM", "activeS", "load"] as const;
type Measure = (typeof MEASURES)[number];

/** How many periods are drawn, and how many of them lie ahead, where there are only plans. */
const REACH: Record<Unit, { count: number; ahead: number }> = {
  week: { count: 16, ahead: 3 },
  month: { count: 13, ahead: 1 },
  year: { count: 6, ahead: 0 },
};

function total(items: Pick<Volume, Measure>[], measure: Measure): number {
  return items.reduce((sum, item) => sum + item[measure], 0);
}

export default aboutAthlete(function VolumePage(): ReactNode {
  const { t } = useTranslation(["results", "ui", "athlete"]);
  const format = useFormat();
  const { params, today } = useAthlete();
  const view = useView();
  const by = view.oneOf("by", UNITS) ?? "week";
  const sport = view.oneOf("sport", SPORTS);
  // Kilometres swum and kilometres ridden do not add up to anything.
  const measures = MEASURES.filter((measure) => sport || measure !== "distanceM");
  const measure = view.oneOf("measure", measures) ?? (sport ? "distanceM" : "activeS");
  const page = Math.max(-100, Math.min(100, Math.round(view.number("page") ?? 0)));

  const { count, ahead } = REACH[by];
  const current = startOf(by, today);
  const first = shifted(by, current, page * count + ahead + 1 - count);
  const starts = Array.from({ length: count }, (_, index) => shifted(by, first, index));
  const endOf = (start: string): string => addDays(shifted(by, start, 1), -1);
  const last = shifted(by, first, count - 1);
  const [picked, setPicked] = useState<string>();
  const chosen = [picked, current].find((start) => start && starts.includes(start)) ?? last;
  const query = { by, from: yearBefore(first, by), to: endOf(last) };
  const volume = useApi("GET /v1/athletes/{id}/volume", { params, query }, { keepPrevious: true });
  const all = volume.data?.items ?? [];
  const within = (start: string): Volume[] =>
    all.filter((item) => item.from === start && (!sport || item.sport === sport));

  const nameOf = (start: string): string =>
    by === "week"
      ? format.dayRange(start, endOf(start))
      : by === "month"
        ? format.day(start, "month")
        : start.slice(0, 4);
  const tickOf = (start: string): string =>
    by === "year" ? start.slice(0, 4) : format.day(start, by === "week" ? "dayOfYear" : "monthOfYear");
  const show = (value: number): string =>
    measure === "distanceM"
      ? format.distance(value, sport)
      : measure === "activeS"
        ? format.duration(value)
        : format.number(value);
  const scale = {
    distanceM: format.distanceUnit(sport),
    activeS: { label: "h", metres: 3600 },
    load: { label: "", metres: 1 },
  }[measure];
  const columns = starts.map((start) => {
    const items = within(start);
    return {
      key: start,
      tick: tickOf(start),
      label: `${nameOf(start)}: ${show(total(items, measure))}`,
      parts: items.map((item) => ({
        key: item.sport,
        colour: sportColour(item.sport),
        value: item[measure] / scale.metres,
      })),
      planned:
        total(
          items.map(({ planned }) => planned),
          measure,
        ) / scale.metres,
      earlier: total(within(yearBefore(start, by)), measure) / scale.metres,
    };
  });
  const drawn = SPORTS.filter((each) =>
    columns.some(({ parts }) => parts.some(({ key, value }) => key === each && value > 0)),
  );
  const sports = SPORTS.filter((each) => each === sport || all.some((item) => item.sport === each));

  const paging = (
    <>
      <ActionIcon
        variant="default"
        size="lg"
        aria-label={t("volume.earlier")}
        onClick={() => view.change({ page: page - 1 })}
      >
        <IconChevronLeft size={18} />
      </ActionIcon>
      <ActionIcon
        variant="default"
        size="lg"
        aria-label={t("volume.later")}
        onClick={() => view.change({ page: page + 1 })}
      >
        <IconChevronRight size={18} />
      </ActionIcon>
    </>
  );
  return (
    <AthletePage title={t("athlete:tab.volume")}>
      <MissingDays />
      {volume.data?.catchingUp && <Notice>{t("catchingUp")}</Notice>}
      <Panel title={t(`volume.title.${by}`)} note={format.dayRange(first, endOf(last))} actions={paging}>
        <div className={css.choices}>
          <NativeSelect
            aria-label={t("ui:plan.sport")}
            value={sport ?? ""}
            data={[
              { value: "", label: t("allSports") },
              ...sports.map((value) => ({ value, label: t(`ui:sport.${value}`) })),
            ]}
            onChange={({ currentTarget }) => view.change({ sport: currentTarget.value })}
          />
          <SegmentedControl
            aria-label={t("measure")}
            value={measure}
            data={measures.map((value) => ({ value, label: t(`volume.${value}`) }))}
            onChange={(value) => view.change({ measure: value })}
          />
          <SegmentedControl
            aria-label={t("period")}
            value={by}
            data={UNITS.map((value) => ({ value, label: t(`volume.by.${value}`) }))}
            onChange={(value) => view.change({ by: value, page: 0 })}
          />
        </div>
        <Loaded query={volume}>
          {({ attribution }) =>
            drawn.length === 0 && !columns.some(({ planned, earlier }) => planned || earlier) ? (
              <Empty icon={IconChartBar} title={t("volume.none")} />
            ) : (
              <>
                <Bars columns={columns} unit={scale.label} chosen={chosen} onChoose={setPicked} />
                <div className={css.keys}>
                  {drawn.map((each) => (
                    <Key key={each} colour={sportColour(each)}>
                      {t(`ui:sport.${each}`)}
                    </Key>
                  ))}
                  <Key shape="planned">{t("volume.planned")}</Key>
                  <Key shape="earlier">{t("volume.yearBefore")}</Key>
                </div>
                <Credits of={attribution} />
              </>
            )
          }
        </Loaded>
      </Panel>
      {all.length > 0 && (
        <Columns>
          <BySport title={nameOf(chosen)} {...{ by, chosen }} items={all.filter(({ from }) => from === chosen)} />
          <VolumeZones
            periods={columns.map(({ key, tick }) => ({ key, tick, name: nameOf(key), items: within(key) }))}
            chosen={chosen}
            onChoose={setPicked}
          />
        </Columns>
      )}
    </AthletePage>
  );
});
