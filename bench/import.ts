import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { type AccountExport, tenYearExport } from "./rig/export.ts";
import { startImport } from "./rig/importing.ts";
import { printTable, type Row, shown } from "./rig/report.ts";
import { ENGINES, withRig } from "./rig/rig.ts";

const POLL_MS = 250;

export async function benchImport(): Promise<void> {
  const account = await tenYearExport();
  const floor = unpackAndHash(account.files);
  const sizes = `${shown(account.zip.length / 1e6)} MB zipped and ${shown(floor.bytes / 1e6)} MB unpacked`;
  console.log(`${shown(account.files.length)} files, ${sizes}`);

  const rows: Record<string, Row> = { "Only unpacking and hashing": { Seconds: floor.seconds } };
  await withRig(async (rig) => {
    for (const engine of ENGINES) {
      const { start, authorization } = await rig.install(engine);
      const server = await start();
      const { recentS, wholeS } = await timeImport(server.url, authorization, account);
      const { cpuMs, peakResidentMb } = await server.usage();
      await server.stop();
      rows[engine] = {
        Seconds: wholeS,
        "Times as long": wholeS / floor.seconds,
        "Newest three months, s": recentS,
        "CPU seconds": cpuMs / 1000,
        "Peak memory, MB": peakResidentMb,
      };
    }
  });
  printTable(rows);
}

/** From the start of the upload. It fails unless every file becomes an activity. */
async function timeImport(
  url: string,
  authorization: string,
  account: AccountExport,
): Promise<{ recentS: number; wholeS: number }> {
  const start = performance.now();
  const seconds = (): number => (performance.now() - start) / 1000;
  const running = await startImport(url, authorization, account);
  for (let recentS: number | undefined; ; await sleep(POLL_MS)) {
    const { state, counts } = await running.view();
    if (!recentS && (await running.hasRecent())) recentS = seconds();
    if (state !== "done" && state !== "failed") continue;
    if (recentS && counts.imported === account.files.length) return { recentS, wholeS: seconds() };
    throw new Error(`The import of ${account.files.length} files ended with ${JSON.stringify(counts)}.`);
  }
}

/** The least that any importer must do, on one thread and with the files already in memory. */
function unpackAndHash(files: Buffer[]): { seconds: number; bytes: number } {
  const start = performance.now();
  let bytes = 0;
  for (const file of files) {
    // A gzip ends with the size of what it holds.
    const content = gunzipSync(file, { chunkSize: file.readUInt32LE(file.length - 4) + 1 });
    createHash("sha256").update(content).digest();
    bytes += content.length;
  }
  return { seconds: (performance.now() - start) / 1000, bytes };
}
