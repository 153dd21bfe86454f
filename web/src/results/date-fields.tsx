import { TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { isDate } from "../format/days.ts";
import { useView } from "./view.ts";

/** Two dates in the address. One that is half typed stays in its field until it is whole. */
export function DateFields({ names: [from, to] }: { names: [string, string] }): ReactNode {
  const { t } = useTranslation("results");
  const view = useView();
  const [first, last] = [view.date(from), view.date(to)];
  return [from, to].map((name) => (
    <TextInput
      key={name}
      type="date"
      label={t(name === from ? "from" : "to")}
      defaultValue={view.date(name)}
      error={name === to && first && last && last < first && t("backwards")}
      onChange={({ currentTarget: { value } }) => view.change({ [name]: isDate(value) ? value : "" })}
    />
  ));
}
