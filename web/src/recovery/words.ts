import type { TFunction } from "i18next";
import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import { CHECK_IN_ITEMS, type CheckInItem } from "../../../src/vocabulary/check-in.ts";
import type { Quantity } from "../../../src/vocabulary/recovery.ts";
import { UNKNOWN } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { usePreferences } from "../preferences.ts";
import { providerName } from "../ui/provider-name.ts";
import type { CheckIn } from "./days.ts";

const POUND_KG = 0.45359237;

const LEVELS = ["best", "good", "middle", "bad", "worst"] as const;
export const ANSWERS = LEVELS.map((_, index) => index + 1);

export interface Words {
  t: TFunction<"recovery">;
  weightUnit: { label: string; kg: number };
  /** With its unit. */
  value(quantity: Quantity, value: number | null): string;
  range(quantity: Quantity, low: number, high: number): string;
  source(source: string): string;
  answer(item: CheckInItem, value: number): string;
  /** "knee, shin (left)" */
  place(pain: Pick<NonNullable<CheckIn["pain"]>, "where" | "side">): string;
  /** The items that are worse than usual, or "". */
  worse(checkIn: CheckIn): string;
}

export function useWords(): Words {
  const { t } = useTranslation("recovery");
  const format = useFormat();
  const { units } = usePreferences();
  return useMemo((): Words => {
    const weightUnit = units === "metric" ? { label: "kg", kg: 1 } : { label: "lb", kg: POUND_KG };
    function value(quantity: Quantity, amount: number | null): string {
      if (amount === null) return UNKNOWN;
      if (quantity === "sleep") return format.duration(amount);
      if (quantity === "weight") return `${format.number(amount / weightUnit.kg, 1)}\u00a0${weightUnit.label}`;
      return `${format.number(amount)}\u00a0${t(`unit.${quantity}`)}`;
    }
    return {
      t,
      weightUnit,
      value,
      range: (quantity, low, high) => `${format.number(low)}–${value(quantity, high)}`,
      source: (source) =>
        source === "manual" || source === "apple-health" ? t(`sources.${source}`) : providerName(source),
      answer: (item, given) => t(`answer.${item}.${LEVELS[given - 1] ?? "worst"}`),
      place: ({ where, side }) =>
        `${where.map((part) => t(`part.${part}`)).join(", ")}${side ? ` (${t(`side.${side}`)})` : ""}`.toLowerCase(),
      worse: ({ usual }) =>
        CHECK_IN_ITEMS.filter((item) => usual[item]?.state === "worse")
          .map((item) => t(`item.${item}`).toLowerCase())
          .join(", "),
    };
  }, [t, format, units]);
}
