import { Group, Input } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { AmountField } from "../ui/amount-field.tsx";

const PARTS = { hours: ["h", 3600], minutes: ["min", 60], seconds: ["s", 1] } as const;
type Part = keyof typeof PARTS;

interface DurationFieldProps {
  label: string;
  /** In seconds, or "" when empty. It is read only at first. */
  value: number | string;
  onChange(seconds: number | string): void;
  hours?: boolean;
  error?: ReactNode;
}

/** A box for each part: a phone's keypad has no colon, and "4.30" could mean 4:30 or 4:18. */
export function DurationField({ label, value, onChange, hours, error }: DurationFieldProps): ReactNode {
  const { t } = useTranslation("activity");
  const parts: Part[] = hours ? ["hours", "minutes", "seconds"] : ["minutes", "seconds"];
  const [typed, setTyped] = useState<Partial<Record<Part, number | string>>>(() => {
    const whole = Math.round(Number(value));
    const minutes = Math.floor(whole / 60);
    return whole
      ? { hours: Math.floor(minutes / 60), minutes: hours ? minutes % 60 : minutes, seconds: whole % 60 }
      : {};
  });

  function change(part: Part, amount: number | string): void {
    const next = { ...typed, [part]: amount };
    setTyped(next);
    onChange(parts.reduce((sum, each) => sum + Number(next[each] ?? 0) * PARTS[each][1], 0) || "");
  }

  return (
    <Input.Wrapper label={label} labelElement="div" error={error}>
      <Group grow gap="xs" wrap="nowrap" mb={error ? 5 : 0}>
        {parts.map((part) => (
          <AmountField
            key={part}
            aria-label={`${label}, ${t(`unit.${part}`)}`}
            unit={PARTS[part][0]}
            inputMode="numeric"
            error={!!error}
            value={typed[part] ?? ""}
            onChange={(amount) => change(part, amount)}
          />
        ))}
      </Group>
    </Input.Wrapper>
  );
}
