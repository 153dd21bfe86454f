/** Our number for a plan at a provider, for one that takes text. */
export function referenceText(reference: number): string {
  return `lapwing-${reference}`;
}

export function isReferenceText(text: string): boolean {
  return /^lapwing-\d{1,10}$/.test(text);
}
