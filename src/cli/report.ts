/** Only `fail` makes the command fail. */
export type CheckResult = [verdict: "ok" | "note" | "fail", message: string];

export function report(topic: string, findings: CheckResult[]): void {
  for (const [verdict, message] of findings) {
    console.log(`${verdict.padEnd(6)}${topic.padEnd(9)} ${message}`);
    if (verdict === "fail") process.exitCode = 1;
  }
}
