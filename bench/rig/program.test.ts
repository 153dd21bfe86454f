import { expect, it, onTestFinished } from "vitest";
import { startProgram } from "./program.ts";

it("tells a program's own peak memory, however large the process that started it", async () => {
  const ballast = Buffer.alloc(400e6, 1);
  const script = `Buffer.alloc(100e6, 1); console.log("http://127.0.0.1:1"); setInterval(() => {}, 1000)`;
  const program = await startProgram(["--eval", script], {});
  onTestFinished(program.stop);
  const { peakResidentMb } = await program.usage();
  expect(peakResidentMb).toBeGreaterThan(100);
  expect(peakResidentMb).toBeLessThan(ballast.length / 1e6 - 100);
});
