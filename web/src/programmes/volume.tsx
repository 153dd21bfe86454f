import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf } from "../api/api.ts";
import { useFormat } from "../format/use-format.ts";
import { Note } from "../ui/layout.tsx";
import { sportColour } from "../ui/sport-icon.tsx";
import css from "./programmes.module.css";

type Summary = ItemOf<"GET /v1/programmes">;

/** In the programme's main sport. */
export function distancesOf({ weeks, mainSport }: Summary): number[] {
  return weeks.map(({ sports }) => sports.find(({ sport }) => sport === mainSport)?.distanceM ?? 0);
}

interface BarsProps {
  values: number[];
  colour: string;
  label?(value: number): string;
}

/** A picture of figures that the page also states. */
export function Bars({ values, colour, label }: BarsProps): ReactNode {
  const most = Math.max(...values, 1);
  return (
    <div className={css.bars} data-labelled={!!label} aria-hidden>
      {Array.from(values.entries(), ([week, value]) => (
        <div key={week}>
          <i style={{ height: `${(value / most) * 100}%`, background: colour }}>
            {label && value > 0 && <span>{label(value)}</span>}
          </i>
          {label && <span>{week + 1}</span>}
        </div>
      ))}
    </div>
  );
}

export function WeeklyVolume({ programme }: { programme: Summary }): ReactNode {
  const { t } = useTranslation(["programmes", "ui"]);
  const format = useFormat();
  const { weeks, mainSport } = programme;
  if (!mainSport) return <Note>{t("volume.none")}</Note>;
  const distances = distancesOf(programme);
  const loads = weeks.map(({ load }) => load);
  const hours = weeks.map(({ durationS }) => durationS / 3600);
  const most = Math.max(...distances);
  return (
    <div className={css.volume}>
      <figure>
        <figcaption>
          {most > 0
            ? t("volume.distance", { sport: t(`ui:sport.${mainSport}`), most: format.distance(most, mainSport) })
            : t("volume.hours", { most: format.number(Math.max(...hours), 1) })}
        </figcaption>
        <Bars
          values={most > 0 ? distances : hours}
          colour={sportColour(mainSport)}
          label={(value) =>
            most > 0 ? format.number(value / format.distanceUnit(mainSport).metres) : format.number(value, 1)
          }
        />
      </figure>
      <figure>
        <figcaption>{t("volume.load", { most: format.number(Math.max(...loads)) })}</figcaption>
        <Bars values={loads} colour="var(--series-chestnut)" label={(load) => format.number(load)} />
      </figure>
    </div>
  );
}
