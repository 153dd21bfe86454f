import { NumberInput, type NumberInputProps } from "@mantine/core";
import type { ReactNode } from "react";
import { useFormat } from "../format/use-format.ts";

export function AmountField({ unit, ...props }: NumberInputProps & { unit?: string }): ReactNode {
  const format = useFormat();
  return (
    <NumberInput
      hideControls
      allowNegative={false}
      clampBehavior="none"
      decimalSeparator={format.number(0, 1).charAt(1)}
      rightSection={unit && <span style={{ color: "var(--muted)", fontSize: "0.8125rem" }}>{unit}</span>}
      rightSectionWidth={42}
      rightSectionPointerEvents="none"
      {...props}
    />
  );
}
