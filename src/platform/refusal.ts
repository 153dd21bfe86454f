/** Each reason's HTTP status, and the code of its general rules. */
const REASONS = {
  invalid: [400, "invalid"],
  signedOut: [401, "signedOut"],
  forbidden: [403, "forbidden"],
  notFound: [404, "notFound"],
  timedOut: [408, "timedOut"],
  conflict: [409, "conflict"],
  gone: [410, "gone"],
  tooLarge: [413, "tooLarge"],
  wrongType: [415, "invalid"],
  unprocessable: [422, "invalid"],
  tooMany: [429, "tooMany"],
  failed: [500, "unavailable"],
  unavailable: [503, "unavailable"],
} as const;

type Reason = keyof typeof REASONS;

/** The values that a rule's sentence names. Dates are ISO 8601, and units are in the names. */
export type Params = Record<string, string | number>;

type Message = string | ((params: never) => string);

/** `field` is the input at fault. A message about a field has no full stop. */
type Rule<M extends Message = Message> = readonly [reason: Reason, message: M, field?: string, general?: true];

/** A rule whose `code` in the API is its reason's, such as `conflict`, because programs rely on that. */
export function general<M extends Message>(reason: Reason, message: M, field?: string): Rule<M> {
  return [reason, message, field, true];
}

interface Particulars {
  /** For a rule that holds for more than one input. */
  field?: string;
  retryAfterS?: number;
}

/** A request that breaks a rule of the product. The message tells the person what to do. Made by `refusalsOf`. */
export class Refusal extends Error {
  /** Names the rule that was broken, so that an app can say the same in the person's language. */
  readonly rule: string;
  readonly params: Params;
  readonly reason: Reason;
  readonly status: number;
  readonly code: string;
  readonly field: string | undefined;
  readonly retryAfterS: number | undefined;

  constructor(name: string, [reason, message, usualField, isGeneral]: Rule, given: Particulars) {
    const { field = usualField, retryAfterS, ...params } = given;
    // `refusalsOf` lets a caller give only the parameters that this message takes.
    super(typeof message === "string" ? message : message(params as never));
    const [status, generalCode] = REASONS[reason];
    this.rule = name;
    this.params = params;
    this.reason = reason;
    this.status = status;
    this.code = isGeneral ? generalCode : name;
    this.field = field;
    this.retryAfterS = retryAfterS;
  }
}

type Given<M> = M extends (params: infer Needed) => string ? [given: Needed & Particulars] : [given?: Particulars];

export interface Refusals<Rules extends Record<string, Rule>> {
  <Name extends keyof Rules & string>(name: Name, ...given: Given<Rules[Name][1]>): Refusal;
  rules: Rules;
}

/** Takes an area's rules by their names, and gives the function that makes a refusal of each. See docs/api.md. */
export function refusalsOf<Rules extends Record<string, Rule>>(rules: Rules): Refusals<Rules> {
  const refusal = (name: string, given: Particulars = {}): Refusal => new Refusal(name, rules[name] as Rule, given);
  return Object.assign(refusal, { rules });
}

/** For a schema's `refine`, whose complaint then has a rule like any other. */
export function asIssue({ message, rule, params, field }: Refusal): { error: string; params: object; path?: string[] } {
  return { error: message, params: { rule, params }, ...(field && { path: [field] }) };
}

export const commonRefusal = refusalsOf({
  notFound: ["notFound", ({ what }: { what: string }) => `There is no such ${what}.`],
  held: [
    "conflict",
    "This installation was restored or copied, and calls nothing outside until its operator confirms the move.",
  ],
  cursorGone: ["gone", "Is from before a restore. Empty your copy, and start again with no cursor", "cursor"],
  badCursor: general("invalid", "Pass the nextCursor of the page before, unchanged", "cursor"),
});

export function notFound(what: string): Refusal {
  return commonRefusal("notFound", { what });
}
