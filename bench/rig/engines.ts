import { startCluster } from "../../src/testing/postgres-cluster.ts";

/** For a benchmark of reads, which opens the app in its own process and needs no durable commits. */
export async function onEachEngine(
  measure: (engine: string, settings: Record<string, string>) => Promise<void>,
): Promise<void> {
  const cluster = await startCluster({ durable: false });
  if (!cluster) throw new Error("This benchmark needs PostgreSQL's server programs, found by pg_config.");
  try {
    await measure("SQLite", {});
    await measure("PostgreSQL", { LAPWING_DATABASE_URL: cluster.url, LAPWING_SECRET: "made-up-".repeat(8) });
  } finally {
    await cluster.stop();
  }
}
