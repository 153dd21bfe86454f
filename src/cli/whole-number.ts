import { InvalidArgumentError } from "commander";

/** A parser for an option's value. */
export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\s*\d+\s*$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Use a whole number from ${least} to ${most}.`);
  };
}
