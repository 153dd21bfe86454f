import { TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { isDate } from "../format/days.ts";

/** Shows the date on view, and goes to any other. While it has the focus, a half-typed date is left alone. */
export function DateJump({ date, onJump }: { date: string; onJump(date: string): unknown }): ReactNode {
  const { t } = useTranslation();
  const [typed, setTyped] = useState<string>();
  return (
    <TextInput
      type="date"
      aria-label={t("action.goToDay")}
      max="2199-12-31"
      value={typed ?? date}
      onBlur={() => setTyped(undefined)}
      onChange={({ currentTarget: { value } }) => {
        setTyped(value);
        if (isDate(value) && value >= "1970" && value < "2200") onJump(value);
      }}
    />
  );
}
