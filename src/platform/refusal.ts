/** A request that breaks a rule of the product. The message tells the person what to do. */
export class Refusal extends Error {
  readonly reason: "invalid" | "forbidden" | "notFound" | "conflict" | "gone" | "tooLarge" | "tooMany";
  /** The input at fault, if one is. */
  readonly field: string | undefined;
  /** Names the rule that was broken, so that an app can say the same in the person's language. */
  readonly code: string;
  readonly retryAfterS: number | undefined;

  constructor(
    reason: Refusal["reason"],
    message: string,
    field?: string,
    { code = reason, retryAfterS }: { code?: string; retryAfterS?: number | undefined } = {},
  ) {
    super(message);
    this.reason = reason;
    this.field = field;
    this.code = code;
    this.retryAfterS = retryAfterS;
  }
}

type Rule = [reason: Refusal["reason"], message: string | ((about: string) => string), field?: string];

type Particulars = {
  /** What the message is about, for a rule whose message names it. */
  about?: string;
  /** For a rule that holds for more than one input. */
  field?: string;
  retryAfterS?: number;
};

/** Takes an area's rules by their codes, and gives the function that makes a refusal of each. */
export function refusalsOf<Code extends string>(
  rules: Record<Code, Rule>,
): (code: Code, particulars?: Particulars) => Refusal {
  return (code, { about = "", field, retryAfterS } = {}) => {
    const [reason, message, usualField] = rules[code];
    const text = typeof message === "string" ? message : message(about);
    return new Refusal(reason, text, field ?? usualField, { code, retryAfterS });
  };
}

export function notFound(what: string): Refusal {
  return new Refusal("notFound", `There is no such ${what}.`);
}
