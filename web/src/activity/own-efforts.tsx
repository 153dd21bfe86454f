import { Button, NativeSelect } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { CURVE_KINDS, type CurveKind, curveKindOf } from "../../../src/vocabulary/bests.ts";
import { api, type ItemOf } from "../api/api.ts";
import { useFormat } from "../format/use-format.ts";
import type { Activity } from "../ui/activity-row.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { effortName } from "../ui/effort-name.ts";
import { Form, useForm } from "../ui/form.tsx";
import { Note, Panel } from "../ui/layout.tsx";
import { Notice } from "../ui/states.tsx";
import { Efforts, effortValue } from "./efforts.tsx";

interface OwnEffortsProps {
  activity: Activity;
  efforts: ItemOf<"GET /v1/activities/{id}/best-efforts">[];
}

export function OwnEfforts(props: OwnEffortsProps): ReactNode {
  const { t } = useTranslation("activity");
  if (props.efforts.length === 0) return null;
  return (
    <Panel
      title={t("efforts.title")}
      actions={!props.activity.deleted && <Exclude {...props} label={t("efforts.exclude")} />}
    >
      <Efforts efforts={props.efforts} />
    </Panel>
  );
}

export function NewBests(props: OwnEffortsProps): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const format = useFormat();
  const lines = props.efforts.flatMap(({ beats, ...effort }) => {
    if (!beats) return [];
    const name = effortName(effort, format);
    return t("efforts.beats", {
      what: effort.kind === "power" ? t("ui:best.power", { time: name }) : name,
      value: effortValue(effort, format),
      before: effortValue(beats, format),
      date: format.day(beats.date, "short"),
    });
  });
  if (lines.length === 0) return null;
  return (
    <Notice tone="good">
      <b>{t("ui:best.new")}</b>
      {lines.map((line) => (
        <div key={line}>{line}</div>
      ))}
      <Exclude {...props} label={t("efforts.notTrue")} />
    </Notice>
  );
}

function Exclude({ label, ...props }: OwnEffortsProps & { label: string }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="subtle" size="compact-sm" mx={-8} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && <Exclusions {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

/** A sensor's spike is over before the shortest best time is, and shows only on the curve. */
const SPIKES_S = [5, 30];

function Exclusions({ activity, efforts, onClose }: OwnEffortsProps & { onClose(): void }): ReactNode {
  const { t } = useTranslation("activity");
  const format = useFormat();
  const current = (kind: CurveKind): string => {
    const found = activity.excludedBests.find((one) => one.kind === kind);
    return found ? String(found.upToS ?? "all") : "";
  };
  const form = useForm(
    { power: current("power"), speed: current("speed"), heartRate: current("heartRate") },
    (chosen) => {
      const excludedBests = CURVE_KINDS.filter((kind) => chosen[kind]).map((kind) => ({
        kind,
        upToS: Number(chosen[kind]) || null,
      }));
      return api.call("PATCH /v1/activities/{id}", { params: { id: activity.id }, body: { excludedBests } });
    },
    onClose,
  );

  function choicesFor(kind: CurveKind): { value: string; label: string }[] {
    const names = new Map(
      [...SPIKES_S, Number(current(kind))].filter(Boolean).map((upToS) => [upToS, format.duration(upToS)]),
    );
    for (const effort of efforts)
      if (curveKindOf(effort) === kind) names.set(effort.durationS, effortName(effort, format));
    const some = [...names]
      .sort(([a], [b]) => a - b)
      .map(([upToS, what]) => ({ value: String(upToS), label: t("efforts.upTo", { what }) }));
    return [{ value: "", label: t("efforts.keep") }, ...some, { value: "all", label: t("efforts.all") }];
  }
  return (
    <Dialog title={t("efforts.excludeTitle")} onClose={onClose}>
      <Form form={form} onCancel={onClose}>
        <Note>{t("efforts.excludeNote")}</Note>
        {[...new Set(efforts.map(curveKindOf))].map((kind) => (
          <NativeSelect
            key={kind}
            label={t(`measure.${kind === "speed" ? "pace" : kind}`)}
            data={choicesFor(kind)}
            {...form.field(kind)}
          />
        ))}
      </Form>
    </Dialog>
  );
}
