import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { stravaCsv } from "../formats/exports/testing/exports.ts";
import { fitFile, message, records, session, T0, timed } from "../formats/testing/fit-file.ts";
import { zipFile } from "../formats/testing/zip-file.ts";
import { inspectCommand } from "./inspect.ts";

const folder = mkdtempSync(join(tmpdir(), "lapwing-inspect-"));
afterAll(() => rmSync(folder, { recursive: true }));

const RIDE = fitFile([
  message(0, [[8, "Made-up\x1b[2J"]]),
  records(0, 1800, (atS) => [
    [5, "u32", atS * 800],
    [7, "u16", 200],
  ]),
  session(0, 1800, 1800, [
    [5, "enum", 2],
    [20, "u16", 200],
  ]),
  timed(34, 0, [[5, "u32", T0 - 12_600]]),
]);

async function inspect(bytes, ...flags) {
  const file = join(folder, bytes ? "file" : "absent");
  if (bytes) writeFileSync(file, bytes);
  const result = { out: "", err: "", code: 0 };
  await inspectCommand()
    .exitOverride()
    .configureOutput({ writeOut: (text) => (result.out += text), writeErr: (text) => (result.err += text) })
    .parseAsync([file, ...flags], { from: "user" })
    .catch((error) => (result.code = error.exitCode));
  return result;
}

it("prints JSON, with a weighted power where the device gave none", async () => {
  expect(JSON.parse((await inspect(RIDE, "--json")).out)).toMatchObject({
    format: "fit",
    damaged: false,
    warnings: ["Worked out from the samples: distance."],
    legs: [
      {
        ...{ sport: "ride", startTime: "2026-05-01T06:00:00.000Z", elapsedS: 1800, activeS: 1800, distanceM: 14_400 },
        ...{ ascentM: null, avgHr: null, maxHr: null, avgPowerW: 200, weightedPowerW: 200 },
      },
    ],
  });
});

it("prints a summary for a person, in local time and without the file's control characters", async () => {
  expect((await inspect(RIDE)).out).toBe(`FIT · Made-up [2J

ride, 2026-05-01 02:30:00 UTC-3:30
  Time        0:30:00 active, 0:30:00 elapsed
  Distance    14.40 km
  Power       200 W average, 200 W weighted
  Samples     1801 of powerW, distanceM

! Worked out from the samples: distance.
`);
});

it.each([
  [fitFile([message(0, [[0, "enum", 6]])]), /a course to follow/],
  [Buffer.from("hello"), /not FIT/],
  [null, /no such file/],
])("names the cause on standard error and exits 1 where there is no workout", async (bytes, cause) => {
  expect(await inspect(bytes, "--json")).toEqual({ out: "", err: expect.stringMatching(cause), code: 1 });
});

it("lists what an archive holds, and describes in full a workout that is alone in one", async () => {
  const csv = stravaCsv([{ id: 101, date: "May 12, 2026, 7:00:00 AM", name: "Club" }]);
  expect((await inspect(await zipFile({ "a.fit": RIDE, "notes.txt": "" }))).out).toMatch(/^FIT · Made-up/);
  const zip = await zipFile({
    "a.fit": RIDE,
    "b.gpx": "<gpx><a></gpx>",
    "c.zip": await zipFile({ "activities.csv": csv }),
  });
  expect((await inspect(zip)).out.split("\n")).toEqual([
    "file/a.fit: ride, 2026-05-01 02:30:00 UTC-3:30, 0:30:00, 14.40 km, FIT",
    expect.stringMatching(/^file\/b\.gpx: The XML is malformed/),
    "file/c.zip/activities.csv (2026-05-12 Club): run, 2026-05-12 07:00:00 UTC, 0:45:00, 8.00 km, totals only, Club",
    "2 workouts, 1 unreadable.",
    "",
  ]);
  expect(JSON.parse((await inspect(zip, "--json")).out).items).toMatchObject([
    { workout: { format: "fit" } },
    { cause: expect.any(String) },
    { summary: { name: "Club", startTime: "2026-05-12T07:00:00.000Z" } },
  ]);
});
