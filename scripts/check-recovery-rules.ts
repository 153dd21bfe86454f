import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { CREDITS, countFirings } from "./recovery-rules.ts";

const MOST_OFTEN = 0.1;

const [given] = process.argv.slice(2);
// npm runs a script in the package's folder, and names the one it was started in.
const folder = given && resolve(process.env.INIT_CWD ?? ".", given);
if (!folder || !["lifesnaps-nights.csv", "soccermon-wellness"].every((name) => existsSync(join(folder, name)))) {
  console.error(
    "Name the folder that holds lifesnaps-nights.csv and soccermon-wellness/: npm run check:recovery -- FOLDER",
  );
  process.exit(2);
}

const firings = countFirings(folder);
for (const isRule of [true, false]) {
  console.log(isRule ? "Rules" : "\nOnly drawn, and no reason for attention");
  for (const { name, people, days, fired } of firings.filter((firing) => firing.isRule === isRule)) {
    const share = `${((100 * fired) / days).toFixed(1)}%`;
    console.log(`  ${name.padEnd(48)}${share.padStart(6)}  ${fired} of ${days} days, ${people} people`);
  }
}
console.log(`\nReported pain is not counted: neither set records it.\n\n${CREDITS.join("\n")}`);

for (const { name } of firings.filter(({ isRule, days, fired }) => isRule && !(fired / days <= MOST_OFTEN))) {
  console.error(`"${name}" fires on more than a tenth of days, or had no day to judge.`);
  process.exitCode = 1;
}
