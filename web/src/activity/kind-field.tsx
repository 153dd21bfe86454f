import { NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { KINDS_OF, type Kind, SPORTS } from "../../../src/vocabulary/sport.ts";

interface KindFieldProps {
  sport: string;
  value: Kind | null;
  onChange(kind: Kind | null): void;
}

/** Takes no room for a sport that comes in no kinds. */
export function KindField({ sport, value, onChange }: KindFieldProps): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const kinds: readonly Kind[] = SPORTS.flatMap((one) => (one === sport ? KINDS_OF[one] : []));
  if (kinds.length === 0) return null;
  return (
    <NativeSelect
      label={t("editor.kind")}
      data={[
        { value: "", label: t("editor.noKind") },
        ...kinds.map((kind) => ({ value: kind, label: t(`ui:kind.${kind}`) })),
      ]}
      value={value ?? ""}
      onChange={(event) => onChange(kinds.find((kind) => kind === event.currentTarget.value) ?? null)}
    />
  );
}
