import { TextInput, type TextInputProps } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import type { ReactNode } from "react";

interface SearchFieldProps extends Omit<TextInputProps, "onChange"> {
  onChange(text: string): void;
}

/** Without a label, its placeholder names it. */
export function SearchField({ onChange, ...props }: SearchFieldProps): ReactNode {
  return (
    <TextInput
      type="search"
      aria-label={props.label ? undefined : props.placeholder}
      leftSection={<IconSearch size={16} />}
      {...props}
      onChange={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
}
