import { useNavigate, useSearch } from "@tanstack/react-router";
import { isDate } from "../format/days.ts";

interface View {
  oneOf<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined;
  date(name: string): string | undefined;
  number(name: string): number | undefined;
  text(name: string): string;
  /** An empty value takes its choice out of the address. */
  change(to: Record<string, string | number | undefined>): void;
}

/** A page's choices, kept in the address, so that coming back from a workout finds the page as it was left. */
export function useView(): View {
  const view: Record<string, unknown> = useSearch({ strict: false });
  const navigate = useNavigate();
  return {
    oneOf: (name, choices) => choices.find((choice) => choice === view[name]),
    date: (name) => [view[name]].find(isDate),
    number: (name) => [view[name]].find((value) => typeof value === "number"),
    text: (name) => String(view[name] ?? ""),
    change(to) {
      const changed = Object.fromEntries(Object.entries(to).map(([name, value]) => [name, value || undefined]));
      void navigate({ to: ".", search: (now: object) => ({ ...now, ...changed }), replace: true, resetScroll: false });
    },
  };
}
