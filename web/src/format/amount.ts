const GROUPED = /^[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*$/;
const GROUPED_WITH_DECIMALS = /^[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?!\1)[.,]\d*$/;
const PLAIN = /^(\d+[.,]?\d*|[.,]\d+)$/;

/**
 * A number as people type it, or null. Either mark may be the decimal one, since a phone's keypad offers only one of
 * them. "1,500" is 1500 unless the reader's decimal mark is a comma, and always where the amount must be whole.
 */
export function readAmount(typed: string, { mark, whole }: { mark: string; whole: boolean }): number | null {
  let text = typed.normalize("NFKC").replace(/\s/g, "");
  const [, groupMark] = GROUPED.exec(text) ?? GROUPED_WITH_DECIMALS.exec(text) ?? [];
  if (groupMark && (whole || groupMark !== mark || !PLAIN.test(text))) text = text.replaceAll(groupMark, "");
  if (!PLAIN.test(text)) return null;
  const amount = Number(text.replace(",", "."));
  return whole && !Number.isInteger(amount) ? null : amount;
}

/** A stored amount as a field shows it: in `unit`s, and "" if there is none. */
export function amountInField(amount: number | null | undefined, unit = 1, decimals = 2): number | string {
  return amount ? Math.round((amount / unit) * 10 ** decimals) / 10 ** decimals : "";
}
