import { SegmentedControl } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf } from "../api/api.ts";
import { useFormat } from "../format/use-format.ts";
import { Meter, Note, Panel } from "../ui/layout.tsx";
import { zoneColour } from "../ui/zone-colour.ts";
import { Bars } from "./bars.tsx";
import css from "./results.module.css";
import { useView } from "./view.ts";

export type Volume = ItemOf<"GET /v1/athletes/{id}/volume">;

const MEASURES = ["heartRate", "pace", "power"] as const;

interface VolumeZonesProps {
  periods: { key: string; tick: string; name: string; items: Volume[] }[];
  chosen: string;
  onChoose(key: string): void;
}

function secondsIn(items: Volume[], measure: (typeof MEASURES)[number]): number[] {
  const length = Math.max(0, ...items.map(({ zones }) => zones[measure].length));
  return Array.from({ length }, (_, zone) => items.reduce((sum, { zones }) => sum + (zones[measure][zone] ?? 0), 0));
}

const sumOf = (seconds: number[]): number => seconds.reduce((sum, each) => sum + each, 0);

export function VolumeZones({ periods, chosen, onChoose }: VolumeZonesProps): ReactNode {
  const { t } = useTranslation(["results", "activity"]);
  const format = useFormat();
  const view = useView();
  const measures = MEASURES.filter((each) => periods.some(({ items }) => sumOf(secondsIn(items, each)) > 0));
  const measure = view.oneOf("zones", measures) ?? measures[0];
  if (!measure) {
    return (
      <Panel title={t("zones.title")}>
        <Note>{t("zones.none")}</Note>
      </Panel>
    );
  }

  const columns = periods.map(({ key, tick, name, items }) => {
    const seconds = secondsIn(items, measure);
    const parts = seconds.map((spent, zone) => ({
      key: `Z${zone + 1}`,
      colour: zoneColour(zone + 1),
      value: spent / 3600,
    }));
    return { key, tick, label: `${name}: ${format.duration(sumOf(seconds))}`, parts };
  });
  const { parts = [] } = columns.find(({ key }) => key === chosen) ?? {};
  const hours = sumOf(parts.map(({ value }) => value));
  const choice = measures.length > 1 && (
    <SegmentedControl
      size="xs"
      aria-label={t("zones.title")}
      value={measure}
      data={measures.map((value) => ({ value, label: t(`activity:measure.${value}`) }))}
      onChange={(value) => view.change({ zones: value })}
    />
  );
  return (
    <Panel title={t("zones.title")} note={t(`activity:zones.${measure}`)} actions={choice}>
      <Bars columns={columns} unit="h" low {...{ chosen, onChoose }} />
      <h3 className={css.subtitle}>{periods.find(({ key }) => key === chosen)?.name}</h3>
      {hours === 0 ? (
        <Note>{t("zones.noneThen")}</Note>
      ) : (
        <ol className={css.zones}>
          {parts.map(({ key, colour, value }) => (
            <li key={key}>
              <b>{key}</b>
              <Meter share={value / hours} colour={colour} />
              <span>{format.duration(value * 3600)}</span>
              <Note>{format.percent(value / hours)}</Note>
            </li>
          ))}
        </ol>
      )}
    </Panel>
  );
}
