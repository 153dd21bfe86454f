import i18next from "i18next";
import type { BodyOf } from "../api/api.ts";
import { type Format, UNKNOWN } from "../format/format.ts";
import type { Activity } from "../ui/activity-row.tsx";
import { providerName } from "../ui/provider-name.ts";

export type Leg = Activity["legs"][number];
export type LegParams = { id: string; leg: string };
export type ThresholdField = Exclude<keyof BodyOf<"PUT /v1/athletes/{id}/thresholds/{date}">, "zones">;

type Amount = number | null | undefined;

export function beats(value: Amount, format: Format): string {
  return value ? `${format.number(value)}\u00a0${i18next.t("activity:unit.bpm")}` : UNKNOWN;
}

export function watts(value: Amount, format: Format): string {
  return typeof value === "number" ? `${format.number(value)}\u00a0W` : UNKNOWN;
}

export function thresholdText(field: ThresholdField, value: number, format: Format): string {
  if (field === "runPaceSPerKm") return format.pace(1000 / value, "run");
  if (field === "swimPaceSPer100m") return format.pace(100 / value, "swim");
  return field === "ftpW" ? watts(value, format) : beats(value, format);
}

export function sourceName(source: string): string {
  return source === "upload" || source === "manual" ? i18next.t(`activity:source.${source}`) : providerName(source);
}
