import { getHeapStatistics } from "node:v8";
import type { TakeCoverage } from "./coverage.ts";
import { type Below, type Form, mutate, pick } from "./mutate.ts";

export interface Target {
  form: Form;
  seeds: (Uint8Array | string)[];
  /** Throws at anything but a sound result or the parser's own refusal. */
  check(input: Buffer): Promise<void> | void;
}

export interface Finding {
  input: Buffer;
  fault: string;
}

export interface Search {
  runs: number;
  below: Below;
  takeCoverage: TakeCoverage;
  /** Told of each input before it runs, since one that hangs or fills the heap never comes back. */
  before?(input: Buffer): void;
}

/** Taking coverage costs more than a run, so only a batch that reached new code is looked at input by input. */
const BATCH = 32;
/** Larger inputs are tried, but not bred from. */
const LARGEST_KEPT_BYTES = 16 * 1024;
/** Far above what sound code needs, even while its blocks are counted. */
const ALLOWED = { ms: 200, msPerByte: 0.01, bytes: 64 * 2 ** 20, bytesPerByte: 500 };

/** Breeds inputs from those that reached new code. Gives the smallest input for each different fault. */
export async function fuzz(target: Target, search: Search): Promise<{ findings: Finding[]; kept: number }> {
  const { runs, below, takeCoverage, before } = search;
  const corpus: Buffer[] = target.seeds.map((seed) => Buffer.from(seed));
  const findings = new Map<string, Finding>();
  const [seenTogether, seenAlone] = [new Set<string>(), new Set<string>()];
  const reachedNew = (seen: Set<string>): boolean => {
    const { size } = seen;
    for (const block of takeCoverage()) seen.add(block);
    return seen.size > size;
  };
  const isSound = async (input: Buffer): Promise<boolean> => {
    before?.(input);
    const fault = await faultOf(target, input);
    if (fault === null) return true;
    const kind = fault.replace(/\n.*/s, "").replace(/[\d.]+/g, "N");
    if (input.length < (findings.get(kind)?.input.length ?? Number.POSITIVE_INFINITY))
      findings.set(kind, { input, fault });
    return false;
  };

  for (const seed of corpus) if (await isSound(seed)) reachedNew(seenAlone);
  for (let done = 0; done < runs; done += BATCH) {
    const any = (): Buffer => pick(corpus, below) ?? Buffer.alloc(0);
    const sound: Buffer[] = [];
    for (let left = Math.min(BATCH, runs - done); left > 0; left--) {
      const input = mutate(any(), any(), target.form, below);
      if ((await isSound(input)) && input.length <= LARGEST_KEPT_BYTES) sound.push(input);
    }
    if (reachedNew(seenTogether)) await keepNew(sound);
  }
  return { findings: [...findings.values()], kept: corpus.length };

  async function keepNew(inputs: Buffer[]): Promise<void> {
    for (const input of inputs) {
      await target.check(input);
      if (reachedNew(seenAlone)) corpus.push(input);
    }
  }
}

async function faultOf(target: Target, input: Buffer): Promise<string | null> {
  try {
    // A first run may pay for compiling, or for collecting what others left, so an excess must show twice.
    return (await excessOf(target, input)) && (await excessOf(target, input));
  } catch (error) {
    return error instanceof Error ? (error.stack ?? error.message) : String(error);
  }
}

async function excessOf(target: Target, input: Buffer): Promise<string | null> {
  const [cpu, heldBefore] = [process.cpuUsage(), heldBytes()];
  await target.check(input);
  const [ms, bytes] = [process.cpuUsage(cpu).user / 1000, heldBytes() - heldBefore];
  if (ms > ALLOWED.ms + ALLOWED.msPerByte * input.length)
    return `${input.length} bytes took ${Math.round(ms)} ms of CPU.`;
  return bytes > ALLOWED.bytes + ALLOWED.bytesPerByte * input.length
    ? `${input.length} bytes took ${bytes} of memory.`
    : null;
}

function heldBytes(): number {
  const heap = getHeapStatistics();
  return heap.used_heap_size + heap.external_memory;
}
