/** What to print for an error. A refused connection to a host with several addresses has no message of its own. */
export function causesOf(error: unknown): string[] {
  const causes: unknown[] = error instanceof AggregateError ? error.errors : [error];
  return causes.map((cause) => (cause instanceof Error ? cause.message : String(cause)));
}
