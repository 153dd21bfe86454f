/** Retakes every picture in the manual from the demo's made-up club. It needs Chromium on PATH. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { type Browser, chromium, type Page } from "playwright-core";
import type { DemoState } from "../src/demo/state.ts";
import { CHROMIUM } from "../src/testing/chromium.ts";

const ROOT = join(import.meta.dirname, "..");
const DESKTOP = { viewport: { width: 1360, height: 850 } };
const PHONE = { viewport: { width: 390, height: 780 }, deviceScaleFactor: 1.5 };
const PATIENCE_MS = 120_000;

async function addressIn(output: Readable): Promise<string> {
  for await (const line of createInterface(output)) {
    const [, address] = /(http:\S+)\/demo\/enter/.exec(line) ?? [];
    if (address) return address;
  }
  throw new Error("The demo ended before it printed its link.");
}

async function enter(browser: Browser, baseURL: string, seat: string, screen: typeof DESKTOP): Promise<Page> {
  const page = await browser.newPage({
    ...screen,
    baseURL,
    locale: "en-GB",
    reducedMotion: "reduce",
    serviceWorkers: "block",
  });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(`/demo/enter/${seat}`);
  return page;
}

/** `file` is under `docs/`, and its ending chooses the format. */
async function take(page: Page, file: string, path?: string): Promise<void> {
  if (path) await page.goto(path);
  await page.locator("body:has(h1):not(:has([aria-busy=true]))").waitFor();
  await page.getByRole("button", { name: "Try things" }).evaluate((button) => button.remove());
  // Charts are drawn, and small parts are loaded, after the page has stopped being busy.
  await page.waitForTimeout(2000);
  // Playwright's own screenshots cannot be WebP, which is a third of the size.
  const devtools = await page.context().newCDPSession(page);
  const scale = await page.evaluate<number>("devicePixelRatio");
  const { data } = await devtools.send("Page.captureScreenshot", {
    format: file.endsWith(".png") ? "png" : "webp",
    quality: 80,
    clip: { x: 0, y: 0, width: 0, height: 0, ...page.viewportSize(), scale },
  });
  await writeFile(join(ROOT, "docs", file), data, "base64");
  console.log(`docs/${file}`);
}

async function stateOf(page: Page): Promise<DemoState> {
  return (await page.request.get("/demo/state")).json();
}

/** Has the demo plan 6 × 800 m and run it. Returns the workout's id once its reps are judged. */
async function runReps(page: Page, athleteId: string): Promise<string> {
  await page.request.post("/demo/actions/loop", { data: { athleteId }, failOnStatusCode: true });
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(500)) {
    const link = (await stateOf(page)).loop?.link;
    if (link?.reps) return link.activityId;
  }
  throw new Error("The demo's reps were never judged.");
}

async function takeAll(browser: Browser, address: string): Promise<void> {
  const athlete = await enter(browser, address, "athlete", PHONE);
  await take(athlete, "guide/my-day.webp");
  await take(athlete, "guide/check-in.webp", "/check-in");
  await take(athlete, "guide/watch.webp", "/connections");
  const { athleteId } = await (await athlete.request.get("/v1/me")).json();
  await athlete.close();

  const coach = await enter(browser, address, "coach", DESKTOP);
  await take(coach, "today.png");
  await take(coach, "guide/roster.webp", "/roster");
  await take(coach, "guide/planner.webp", "/planner");
  const { items } = await (await coach.request.get("/v1/programmes")).json();
  await take(coach, "guide/programme.webp", `/programmes/${items[0].id}`);
  await take(coach, "guide/reps.webp", `/activities/${await runReps(coach, athleteId)}`);
  await coach.goto("/demo/enter/athlete");
  await take(coach, "guide/calendar.webp", "/calendar");
  await take(coach, "guide/fitness.webp", "/fitness");
}

if (!CHROMIUM.executablePath) throw new Error("Install Chromium, and put it on PATH.");
const demo = spawn(process.execPath, [join(ROOT, "dist/cli/main.js"), "demo", "--port", "0"], {
  stdio: ["ignore", "pipe", "inherit"],
});
const ended = once(demo, "exit");
let browser: Browser | undefined;
try {
  const address = await addressIn(demo.stdout);
  browser = await chromium.launch(CHROMIUM);
  await takeAll(browser, address);
} finally {
  await browser?.close();
  demo.kill();
  await ended;
}
