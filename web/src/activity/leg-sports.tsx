import { Group, NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { type Kind, SPORTS, type Sport } from "../../../src/vocabulary/sport.ts";
import { KindField } from "./kind-field.tsx";

/** A null sport is the one that was recorded. */
export interface LegSport {
  leg: number;
  sport: Sport | null;
  kind: Kind | null;
}

export function LegSports({ value, onChange }: { value: LegSport[]; onChange(legs: LegSport[]): void }): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const choices = [
    ...SPORTS.map((sport) => ({ value: sport, label: t(`ui:sport.${sport}`) })),
    { value: "", label: t("editor.asRecorded") },
  ];
  const change = (changed: LegSport): void => onChange(value.with(changed.leg, changed));
  return value.map(({ leg, sport, kind }) => (
    <Group key={leg} grow gap="xs" role="group" aria-label={t("editor.leg", { number: leg + 1 })}>
      <NativeSelect
        label={t("editor.leg", { number: leg + 1 })}
        data={choices}
        value={sport ?? ""}
        onChange={({ target }) =>
          change({ leg, sport: SPORTS.find((one) => one === target.value) ?? null, kind: null })
        }
      />
      <KindField sport={sport ?? ""} value={kind} onChange={(chosen) => change({ leg, sport, kind: chosen })} />
    </Group>
  ));
}
