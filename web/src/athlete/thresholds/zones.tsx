import { Button, Group, SimpleGrid, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { thresholdOf } from "../../../../src/training/steps/resolve.ts";
import { forSport, type ResolvedThresholds, resolveThresholds } from "../../../../src/training/thresholds.ts";
import { DEFAULT_ZONES, ZONE_SETS, type ZoneSet } from "../../../../src/training/zone-sets.ts";
import type { Sport } from "../../../../src/vocabulary/sport.ts";
import { STEP_LIMITS, type ZonedMeasure } from "../../../../src/vocabulary/step-terms.ts";
import { beats, watts } from "../../activity/measures.ts";
import { useApi } from "../../api/queries.ts";
import type { Format } from "../../format/format.ts";
import { useFormat } from "../../format/use-format.ts";
import { AmountField } from "../../ui/amount-field.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Form, useForm } from "../../ui/form.tsx";
import { Note, Panel, Row, Rows } from "../../ui/layout.tsx";
import { Loaded, Notice } from "../../ui/states.tsx";
import { useAthlete } from "../athlete-page.tsx";
import { amendEntry } from "./entries.ts";

const SETS: Record<ZoneSet, [ZonedMeasure, Sport]> = {
  runPace: ["pace", "run"],
  runHeartRate: ["heartRate", "run"],
  ridePower: ["power", "ride"],
  rideHeartRate: ["heartRate", "ride"],
  swimPace: ["pace", "swim"],
  otherHeartRate: ["heartRate", "other"],
};

/** Where a zone starts for this athlete, or null without the threshold. */
function startText(set: ZoneSet, percent: number, thresholds: ResolvedThresholds, format: Format): string | null {
  const [measure, sport] = SETS[set];
  const threshold = thresholdOf(measure, sport, forSport(thresholds, sport));
  if (typeof threshold === "string" || !percent) return null;
  const value = (threshold * percent) / 100;
  return measure === "pace"
    ? format.pace(value, sport)
    : (measure === "power" ? watts : beats)(Math.ceil(value), format);
}

export function Zones(): ReactNode {
  const { t } = useTranslation("steps");
  const format = useFormat();
  const { params, today } = useAthlete();
  const entries = useApi("GET /v1/athletes/{id}/thresholds", { params });
  const [editing, setEditing] = useState<ZoneSet | null>(null);
  const thresholds = resolveThresholds({
    entered: entries.data?.items ?? [],
    date: today,
    device: null,
    sex: null,
    birthYear: null,
  });
  return (
    <Panel title={t("zones.title")} note={t("zones.note")}>
      <Loaded query={entries}>
        {() => (
          <Rows>
            {ZONE_SETS.map((set) => (
              <Row
                key={set}
                title={t(`zones.set.${set}`)}
                actions={
                  <Button
                    variant="default"
                    size="compact-sm"
                    aria-label={t("zones.changeSet", { set: t(`zones.set.${set}`) })}
                    onClick={() => setEditing(set)}
                  >
                    {t("zones.change")}
                  </Button>
                }
              >
                <Note>
                  {(thresholds.zones[set] ?? DEFAULT_ZONES[set])
                    .map(
                      (percent, at) =>
                        `Z${at + 2}\u00a0${startText(set, percent, thresholds, format) ?? format.percent(percent / 100)}`,
                    )
                    .join(" · ")}
                </Note>
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
      {editing && <ZoneEditor set={editing} thresholds={thresholds} onClose={() => setEditing(null)} />}
    </Panel>
  );
}

function ZoneEditor({
  set,
  thresholds,
  onClose,
}: {
  set: ZoneSet;
  thresholds: ResolvedThresholds;
  onClose(): void;
}): ReactNode {
  const { t } = useTranslation(["steps", "athlete"]);
  const format = useFormat();
  const { id, today } = useAthlete();
  const initial: (number | string)[] = thresholds.zones[set] ?? DEFAULT_ZONES[set];
  const form = useForm(
    { date: today, zones: initial },
    ({ date, zones }) => amendEntry(id, date, { zones: { [set]: zones.map(Number) } }),
    onClose,
  );
  const { zones } = form.values;
  const changes = [
    ["add", zones.length < STEP_LIMITS.zone - 1, [...zones, Number(zones.at(-1)) + 10]],
    ["remove", zones.length > 2, zones.slice(0, -1)],
    ["reset", true, DEFAULT_ZONES[set]],
  ] as const;
  return (
    <Dialog title={t(`zones.set.${set}`)} onClose={onClose}>
      <Form form={form} onCancel={onClose}>
        <Note>{t("zones.help")}</Note>
        <SimpleGrid cols={2}>
          {[...zones.entries()].map(([at, percent]) => (
            <AmountField
              key={at}
              label={t("zones.starts", { zone: at + 2 })}
              description={startText(set, Number(percent), thresholds, format)}
              inputWrapperOrder={["label", "input", "description", "error"]}
              unit="%"
              required
              value={percent}
              onChange={(typed) => form.set({ zones: zones.with(at, typed) })}
            />
          ))}
        </SimpleGrid>
        {form.field("zones").error && <Notice tone="bad">{t("zones.mustRise")}</Notice>}
        <Group gap={4}>
          {changes.map(([name, possible, changed]) => (
            <Button
              key={name}
              variant="subtle"
              size="compact-sm"
              disabled={!possible}
              onClick={() => form.set({ zones: [...changed] })}
            >
              {t(`zones.${name}`)}
            </Button>
          ))}
        </Group>
        <TextInput type="date" label={t("athlete:thresholds.from")} required {...form.field("date")} />
      </Form>
    </Dialog>
  );
}
