import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { inChunks } from "../byte-streams.ts";
import { csvRows } from "./csv.ts";

const rowsIn = (text) => Readable.from(csvRows(inChunks(Buffer.from(text), 4096))).toArray();

it("refuses a flood of scraps, but not blank lines or a long table under a title", async () => {
  await expect(rowsIn(`a,b\n${"X\n".repeat(20_000)}`)).rejects.toThrow("short lines that lack its columns");
  expect(await rowsIn(`a,b\n${"\n".repeat(5000)}${",\n".repeat(5000)}1,2`)).toHaveLength(2);
  expect(await rowsIn(`Title\n${"2026-05-12 09:00:00,Running,5.00,1:02:03\n".repeat(2000)}`)).toHaveLength(2001);
});
