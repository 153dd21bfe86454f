import { expect, it } from "vitest";
import { appleDate, appleXml } from "../../formats/exports/testing/exports.ts";
import { zipFile } from "../../formats/testing/zip-file.ts";
import { testApp } from "../../testing/app.ts";
import { upload } from "./testing/uploads.ts";

/** Times are days and hours of November 2026 in Madrid, and are written with the summer's offset. */
function record(type, source, from, to, attributes, inside = "") {
  const [start, end] = [from, to].map((time) => appleDate(Date.parse(`2026-11-${time.replace(" ", "T")}:00+01:00`)));
  return `<Record type="HK${type}" sourceName="${source}" startDate="${start}" endDate="${end}" ${attributes}>${inside}</Record>`;
}

const slept = (source, from, to, stage, inside) =>
  record(
    "CategoryTypeIdentifierSleepAnalysis",
    source,
    from,
    to,
    `value="HKCategoryValueSleepAnalysis${stage}"`,
    inside,
  );
const measured = (type, time, value, unit, source = "Watch") =>
  record(`QuantityTypeIdentifier${type}`, source, time, time, `value="${value}" unit="${unit}"`);
const sdnn = (time, value) => measured("HeartRateVariabilitySDNN", time, value, "ms");

const APPLE = appleXml([
  slept("Phone", "01 22:30", "02 07:30", "InBed"),
  slept("An app", "01 22:45", "02 07:15", "AsleepUnspecified"),
  slept("Watch", "02 03:30", "02 07:00", "AsleepREM"),
  slept("Watch", "01 23:00", "02 03:00", "AsleepCore"),
  slept("Watch", "02 01:00", "02 02:00", "AsleepDeep"),
  slept("Watch", "02 03:00", "02 03:30", "Awake"),
  slept("Watch", "02 14:00", "02 15:00", "AsleepCore"),
  // The watch's battery ran out.
  slept("Watch", "02 23:00", "03 01:00", "AsleepCore"),
  slept("An app", "02 23:00", "03 07:00", "Asleep"),
  slept("Watch", "04 14:00", "04 15:30", "AsleepCore"),
  slept("Watch", "05 15:00", "05 22:00", "AsleepCore", '<MetadataEntry key="HKTimeZone" value="Asia/Tokyo"/>'),
  ...[sdnn("02 01:00", 40), sdnn("02 05:00", 60), sdnn("02 06:00", 0), sdnn("02 14:30", 200), sdnn("04 03:00", 70)],
  measured("RestingHeartRate", "02 23:30", 48, "count/min"),
  measured("BodyMass", "03 07:30", 150, "lb", "Scales"),
  `<Correlation>${measured("BodyMass", "04 07:30", 70, "kg")}</Correlation>`,
]);

const polar = (asleepDuration, ...later) =>
  zipFile({
    "account-data-1-a.json": "{}",
    "sleep_result_1-a.json": JSON.stringify([{ night: "2026-11-08", evaluation: { asleepDuration } }, {}, ...later]),
    "nightly_recovery_1-a.json": JSON.stringify([
      { night: "2026-11-08", meanNightlyRecoveryRri: 1176, meanNightlyRecoveryRmssd: 58 },
      { night: "2026-11-09", meanNightlyRecoveryRri: 0, meanNightlyRecoveryRmssd: -1 },
    ]),
    "calendar-items-1-a.json": JSON.stringify({
      physicalInformations: [
        ["08T21", 61.5],
        ["08T07", 62],
        ["09T07", 61.5],
        ["10T07", 0],
        ["99T07", 70],
      ].map(([time, kg]) => ({ dateTime: `2026-11-${time}:00:00.000`, "weight, kg": kg })),
    }),
    "nightly_recovery_blob_1-a.json": "[",
  });

it("reads nights from Apple Health's and Polar's exports, once recovery is on", async () => {
  const app = await testApp("sqlite", { providers: [] });
  const athleteId = await app.athlete({ timeZone: "Europe/Madrid" });
  const own = `/v1/athletes/${athleteId}`;
  const nights = async () =>
    (await app.ok("GET", `${own}/recovery?from=2026-11-01&to=2026-11-10`)).items
      .filter(({ readings }) => readings.length > 0)
      .map(({ date, sleepS, hrvMs, restingHr, weightKg }) => [
        date.slice(8),
        sleepS / 3600,
        hrvMs,
        restingHr,
        weightKg,
      ]);
  const files = {
    "export.zip": await zipFile({ "apple_health_export/export.xml": APPLE }),
    "polar.zip": await polar("PT7H30M", { night: "2026-11-10", evaluation: { asleepDuration: "PT6H" } }),
  };

  await upload(app, athleteId, files);
  await app.ok("PATCH", own, { recovery: "private" });
  await upload(app, athleteId, { "export.xml": APPLE.slice(0, 1200) });
  expect(await nights()).toEqual([]);

  expect(await upload(app, athleteId, files)).toMatchObject({ state: "done", results: [] });
  const expected = [
    ["02", 7.5, 50, 48, null],
    ["03", 8, null, null, 68.04],
    ["06", 7, null, null, null],
    ["08", 7.5, 58, 51, 61.5],
    ["10", 6, null, null, null],
  ];
  expect(await nights()).toEqual(expected);
  await upload(app, athleteId, { ...files, "older.zip": await polar("PT5H") });
  expect(await nights()).toEqual(expected);
});
