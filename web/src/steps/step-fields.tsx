import { Button, NativeSelect, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { WORD_PHRASES } from "../../../src/training/steps/text/phrases.ts";
import { readWorkoutText } from "../../../src/training/steps/text/read.ts";
import { MILE_M, rounded, usualPaceUnit, YARD_M } from "../../../src/training/steps/text/units.ts";
import { type Wording, writeEnd, writeTarget } from "../../../src/training/steps/text/write.ts";
import { isWithin, STEP_LIMITS, TARGET_WORDS } from "../../../src/vocabulary/step-terms.ts";
import type { Step, Target } from "../../../src/vocabulary/steps.ts";
import { AmountField } from "../ui/amount-field.tsx";
import css from "./steps.module.css";

interface FieldsProps {
  step: Step;
  wording: Wording;
  onChange(change: Partial<Step>): void;
}

const UNITS = { min: 60, s: 1, km: 1000, m: 1, mi: MILE_M, yd: YARD_M };
type Unit = keyof typeof UNITS | "lap";

export function StepFields(props: FieldsProps): ReactNode {
  const { t } = useTranslation("steps");
  const { step, wording, onChange } = props;
  const [more, setMore] = useState(!!(step.cadence || step.note));
  const type = typeOf(step.target);
  const examples = examplesFor(wording);
  const words = TARGET_WORDS.map((word) => ({ value: word, label: WORD_PHRASES[word][wording.language] }));
  const figures = (["none", ...Object.keys(examples)] as ("none" | keyof typeof examples)[]).map((value) => ({
    value,
    label: t(`target.${value}`),
  }));
  const choose = (chosen: string): void => {
    const word = TARGET_WORDS.find((one) => one === chosen);
    const target = word
      ? { by: "word" as const, word }
      : targetIn(examples[chosen as keyof typeof examples] ?? "", wording);
    onChange({ target, ramp: undefined });
  };
  return (
    <>
      <div className={css.fields}>
        <EndFields {...props} />
        <NativeSelect
          aria-label={t("build.target")}
          data={[...figures, { group: t("target.words"), items: words }]}
          value={type}
          onChange={(event) => choose(event.currentTarget.value)}
        />
        {step.target && step.target.by !== "word" && (
          <TargetField
            key={type}
            label={t("build.value")}
            example={examples[type as keyof typeof examples]}
            target={step.target}
            wording={wording}
            fits={(target) => typeOf(target) === type}
            onChange={(target) => onChange({ target })}
          />
        )}
      </div>
      {more ? (
        <div className={css.fields}>
          <TargetField
            label={t("build.cadence")}
            example={examples.cadence}
            target={step.cadence && { by: "value", measure: "cadence", ...step.cadence }}
            wording={wording}
            fits={(target, text) => !text || target?.measure === "cadence"}
            onChange={(target) => onChange({ cadence: target?.by === "value" ? target : undefined })}
          />
          <TextInput
            aria-label={t("build.note")}
            placeholder={t("build.note")}
            maxLength={STEP_LIMITS.note}
            value={step.note ?? ""}
            onChange={(event) => onChange({ note: event.currentTarget.value })}
          />
        </div>
      ) : (
        <Button variant="subtle" color="gray" size="compact-xs" mr="auto" onClick={() => setMore(true)}>
          {t("build.more")}
        </Button>
      )}
    </>
  );
}

function typeOf(target: Target | undefined): string {
  if (!target) return "none";
  return target.by === "word" ? target.word : target.by === "value" ? target.measure : target.by;
}

function examplesFor({ sport, language, imperial }: Wording) {
  const unit = usualPaceUnit(sport, imperial);
  const pace = `${unit === "km" ? "4:50-5:00" : unit === "mi" ? "7:45-8:00" : "1:50-2:00"}/${unit}`;
  return {
    zone: "Z2",
    share: "95-105%",
    pace: sport === "ride" ? (imperial ? "18-20 mph" : "28-32 km/h") : pace,
    power: "200-220 W",
    heartRate: `140-150 ${language === "es" ? "ppm" : "bpm"}`,
    cadence: sport === "ride" ? "85-95 rpm" : "170-180 spm",
    effort: "RPE 7",
  };
}

/** Undefined unless the text is one target and nothing else. */
function targetIn(text: string, { sport }: Wording): Target | undefined {
  const { steps, unread } = readWorkoutText(`1 min ${text}`, sport);
  const [step] = steps;
  return steps.length === 1 && unread.length === 0 && step?.kind !== "repeat" ? step?.target : undefined;
}

interface TargetFieldProps {
  label: string;
  example: string;
  target: Target | undefined;
  wording: Wording;
  fits(target: Target | undefined, text: string): boolean;
  onChange(target: Target | undefined): void;
}

/** A value or a range, with or without its unit. One that is not understood stops the form. */
function TargetField({ label, example, target, wording, fits, onChange }: TargetFieldProps): ReactNode {
  const { t } = useTranslation("steps");
  const [text, setText] = useState(target ? writeTarget(target, wording) : "");
  const [fault, setFault] = useState("");
  return (
    <TextInput
      aria-label={label}
      placeholder={example}
      autoComplete="off"
      value={text}
      error={fault}
      onChange={({ currentTarget: input }) => {
        const typed = input.value.trim();
        const isBare = /^[\d:.,\s-]+$/.test(typed);
        const read = targetIn(isBare ? example.replace(/\d[\d:-]*/, typed) : typed, wording);
        const complaint = fits(read, typed) ? "" : t("build.badValue", { example });
        setText(input.value);
        setFault(complaint);
        input.setCustomValidity(complaint);
        if (!complaint) onChange(read);
      }}
    />
  );
}

function EndFields({ step: { end }, wording, onChange }: FieldsProps): ReactNode {
  const { t } = useTranslation("steps");
  const [{ amount, unit }, setTyped] = useState((): { amount: number | string; unit: Unit } => {
    if (end.by === "lap") return { amount: 5, unit: "lap" };
    if (end.by === "time")
      return end.seconds % 60 ? { amount: end.seconds, unit: "s" } : { amount: end.seconds / 60, unit: "min" };
    const written = (["km", "mi", "yd"] as const).find((one) => writeEnd(end, wording).endsWith(one)) ?? "m";
    return { amount: rounded(end.meters / UNITS[written], 2), unit: written };
  });

  function endOf(count: number | string, of: Unit): Step["end"] | null {
    if (of === "lap") return { by: "lap" };
    const [value, isTime] = [rounded(Number(count) * UNITS[of], 3), of === "min" || of === "s"];
    if (!isWithin({ min: 1, max: isTime ? STEP_LIMITS.seconds : STEP_LIMITS.meters }, value)) return null;
    return isTime ? { by: "time", seconds: value } : { by: "distance", meters: value };
  }
  function change(count: number | string, of: Unit): void {
    setTyped({ amount: count, unit: of });
    const changed = endOf(count, of);
    if (changed) onChange({ end: changed });
  }

  const isBad = !endOf(amount, unit);
  return (
    <>
      {unit !== "lap" && (
        <AmountField
          aria-label={t("build.amount")}
          required
          // No text matches this, so the form cannot be sent with an amount that the step has not taken.
          pattern={isBad ? "(?!)" : undefined}
          allowDecimal={unit !== "m" && unit !== "yd"}
          error={isBad && t("build.badAmount")}
          value={amount}
          onChange={(count) => change(count, unit)}
        />
      )}
      <NativeSelect
        aria-label={t("build.unit")}
        data={[...Object.keys(UNITS), { value: "lap", label: t("build.lap") }]}
        value={unit}
        onChange={(event) => change(amount, event.currentTarget.value as Unit)}
      />
    </>
  );
}
