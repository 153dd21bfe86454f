import { NativeSelect, type NativeSelectProps } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { SPORTS } from "../../../src/vocabulary/sport.ts";

/** The sports that can be planned. `any` names a first choice, whose value is empty. */
export function SportSelect({ any, ...props }: NativeSelectProps & { any?: string }): ReactNode {
  const { t } = useTranslation();
  const sports = SPORTS.filter((sport) => sport !== "transition").map((value) => ({
    value,
    label: t(`sport.${value}`),
  }));
  return <NativeSelect data={any ? [{ value: "", label: any }, ...sports] : sports} {...props} />;
}
