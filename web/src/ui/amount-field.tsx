import { TextInput, type TextInputProps } from "@mantine/core";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { readAmount } from "../format/amount.ts";
import { useFormat } from "../format/use-format.ts";
import { sentenceOf } from "./explain.ts";

interface AmountFieldProps extends Omit<TextInputProps, "value" | "onChange"> {
  /** "" when empty. */
  value: number | string;
  onChange(amount: number | string): void;
  unit?: string;
  allowDecimal?: boolean;
}

/** What is typed stays as it was typed. If it is no number, the form cannot be sent and says why. */
export function AmountField({ value, onChange, unit, allowDecimal = true, ...props }: AmountFieldProps): ReactNode {
  const mark = useFormat().number(0, 1).charAt(1);
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<{ text: string; value: number | string }>();
  const text = typed?.value === value ? typed.text : String(value).replace(".", mark);
  const fault =
    value === "" && text.trim() && sentenceOf({ rule: allowDecimal ? "notNumber" : "notWhole", params: {} });
  useEffect(() => input.current?.setCustomValidity(fault || ""), [fault]);
  return (
    <TextInput
      ref={input}
      inputMode={allowDecimal ? "decimal" : "numeric"}
      autoComplete="off"
      rightSection={unit && <span style={{ color: "var(--muted)", fontSize: "0.8125rem" }}>{unit}</span>}
      rightSectionWidth={42}
      rightSectionPointerEvents="none"
      {...props}
      error={fault || props.error}
      value={text}
      onChange={({ currentTarget: { value: text } }) => {
        const amount = readAmount(text, { mark, whole: !allowDecimal }) ?? "";
        setTyped({ text, value: amount });
        onChange(amount);
      }}
    />
  );
}
