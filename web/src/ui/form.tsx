import { Button, Group, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { problemOf } from "../api/api.ts";
import { useAction } from "../api/queries.ts";
import { explain, sentenceOf } from "./explain.ts";
import { Notice } from "./states.tsx";

interface Submission {
  submit(): void;
  pending: boolean;
  /** A failure that belongs to none of the fields. */
  failure: string | null;
}

export interface FormState<Values> extends Submission {
  values: Values;
  set(change: Partial<Values>): void;
  /** Props for a Mantine input. A field with the API's name for it shows the API's complaint about it. */
  field<Name extends keyof Values & string>(
    name: Name,
  ): {
    name: Name;
    value: Values[Name];
    error: string | undefined;
    onChange(change: { currentTarget: { value: string } } | string | number | string[] | null): void;
  };
}

/** For `send`: the part of a body that the person changed, so that saving undoes no one else's change to the rest. */
export type OnlyChanged<Values> = <Body extends { [Name in keyof Values]?: unknown }>(body: Body) => Partial<Body>;

export function useForm<Values extends object, Result>(
  initial: Values,
  send: (values: Values, onlyChanged: OnlyChanged<Values>) => Promise<Result>,
  onDone?: (result: Result) => unknown,
): FormState<Values> {
  const [values, setValues] = useState(initial);
  const [saved, setSaved] = useState(initial);
  function onlyChanged<Body extends object>(body: Body): Partial<Body> {
    const changed = (name: keyof Values): boolean => JSON.stringify(values[name]) !== JSON.stringify(saved[name]);
    // Each name of the body is a field's.
    return Object.fromEntries(Object.entries(body).filter(([name]) => changed(name as keyof Values))) as Partial<Body>;
  }
  const action = useAction((given: Values) => send(given, onlyChanged), {
    onDone(result, given) {
      setSaved(given);
      return onDone?.(result);
    },
  });
  const complaints = (problemOf(action.error)?.errors ?? []).map((complaint) => ({
    ...complaint,
    name: complaint.field.split(".").findLast((part) => part in values),
  }));
  const allPlaced = complaints.length > 0 && complaints.every(({ name }) => name);

  function set(change: Partial<Values>): void {
    setValues((before) => ({ ...before, ...change }));
    if (action.isError) action.reset();
  }

  return {
    values,
    set,
    submit: () => action.isPending || action.mutate(values),
    pending: action.isPending,
    failure: action.error && !allPlaced ? explain(action.error) : null,
    field(name) {
      const complaint = complaints.find((each) => each.name === name);
      return {
        name,
        value: values[name],
        error: complaint && sentenceOf(complaint),
        onChange(change) {
          const isEvent = typeof change === "object" && change !== null && "currentTarget" in change;
          set({ [name]: isEvent ? change.currentTarget.value : change } as Partial<Values>);
        },
      };
    },
  };
}

interface FormProps {
  form: Submission;
  /** The words on the button. "Save" by default. */
  submit?: string;
  danger?: boolean;
  /** One button across the whole form. */
  wide?: boolean;
  onCancel?(): void;
  /** At the other end of the buttons' row. */
  aside?: ReactNode;
  children?: ReactNode;
}

export function Form({ form, submit, danger, wide, onCancel, aside, children }: FormProps): ReactNode {
  const { t } = useTranslation();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        // React passes events up through portals, so a dialog's form would also submit the form that opened it.
        event.stopPropagation();
        form.submit();
      }}
    >
      <Stack gap="md">
        {children}
        {form.failure && <Notice tone="bad">{form.failure}</Notice>}
        <Group gap="xs" justify="flex-end" mt={4}>
          {aside && <Group mr="auto">{aside}</Group>}
          {/* On a narrow screen these two leave the line together. */}
          <Group gap="xs" justify="flex-end" w={wide ? "100%" : undefined}>
            {onCancel && (
              <Button variant="default" onClick={onCancel}>
                {t("action.cancel")}
              </Button>
            )}
            <Button
              type="submit"
              loading={form.pending}
              color={danger ? "red" : undefined}
              fullWidth={wide}
              size={wide ? "md" : "sm"}
            >
              {submit ?? t("action.save")}
            </Button>
          </Group>
        </Group>
      </Stack>
    </form>
  );
}
