import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { CHROMIUM } from "./chromium.ts";
import { describeNeeding } from "./needs.ts";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
/**
 * Chromium logs each of the API's refusals, such as the 401 that tells the app that nobody is signed in, and the event
 * stream being cut when a session ends.
 */
const REFUSAL =
  /^Failed to load resource: (.* status of 4\d\d .* at \S+\/v1\/|\S+_CHUNKED_ENCODING at \S+\/v1\/events)/;

export const PHONE = { width: 390, height: 844 };
const DESKTOP = { width: 1440, height: 900 };

/** One Chromium serves all the tests of a process, and ends with it. */
let launching: Promise<Browser> | undefined;

/** A suite that drives the built web app. */
export function describeInBrowser(name: string, suite: () => void): void {
  describeNeeding("Chromium on PATH", CHROMIUM.executablePath !== undefined, name, suite);
}

interface Site {
  url: string;
  /** The page's date is set to this clock's, so that both agree on what day it is. */
  clock?: { now(): number };
  /** A simulator that the browser may visit, as it does to connect a watch. */
  sim?: { url: string };
}

interface PageOptions extends BrowserContextOptions {
  /** Someone from `signedIn`. */
  as?: { cookie: string };
  /** Console errors that the test causes on purpose. */
  expectedErrors?: RegExp;
  /** Further servers of the test's own that the page may call. */
  allowedOrigins?: string[];
}

/**
 * Opens a path in a browser profile of its own. The test fails if the page logs an error (a breach of the content
 * security policy is one), throws, or asks anything of another origin.
 */
export async function openPage(site: Site, path: string, options: PageOptions = {}): Promise<Page> {
  const { as, expectedErrors, allowedOrigins = [], ...settings } = options;
  // Playwright's handler would keep the process alive when vitest ends it.
  launching ??= chromium.launch({ ...CHROMIUM, handleSIGTERM: false });
  const context = await (await launching).newContext({
    baseURL: site.url,
    viewport: DESKTOP,
    locale: "en-GB",
    timezoneId: "UTC",
    reducedMotion: "reduce",
    // It costs a process and a copy of every file, so a test that is about it asks for it.
    serviceWorkers: "block",
    ...settings,
  });
  context.setDefaultTimeout(20_000);

  const faults: string[] = [];
  const origins = [site.url, site.sim?.url ?? [], allowedOrigins].flat().map((url) => new URL(url).origin);
  context.on("weberror", (thrown) => faults.push(String(thrown.error().stack)));
  context.on("console", (message) => {
    const line = `${message.text()} at ${message.location().url}`;
    if (message.type() === "error" && !REFUSAL.test(line) && !expectedErrors?.test(line)) faults.push(line);
  });
  context.on("request", (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol.startsWith("http") && !origins.includes(origin)) faults.push(`A request to ${request.url()}`);
  });
  onTestFinished(async () => {
    const found = [...faults];
    await context.close();
    expect(found).toEqual([]);
  });

  if (site.clock) await context.clock.setSystemTime(site.clock.now());
  for (const [, name = "", value = ""] of as?.cookie.matchAll(/([^=; ]+)=([^;]*)/g) ?? []) {
    await context.addCookies([{ name, value, url: site.url }]);
  }
  const page = await context.newPage();
  await page.goto(path);
  return page;
}

/** Resolves once the page has its title and nothing on it is still loading. */
export async function settled(page: Page): Promise<void> {
  await page.locator("body:has(h1):not(:has([aria-busy=true]))").waitFor();
}

/** Goes to another of the app's pages as a link does, which is far cheaper than loading the app and axe again. */
export async function visit(page: Page, path: string): Promise<void> {
  await settled(page);
  const title = await page.locator("h1").elementHandle();
  await page.evaluate(`history.pushState({}, "", ${JSON.stringify(path)})`);
  await title?.waitForElementState("hidden");
  await settled(page);
}

/** Fails on anything that axe rates serious or critical, and on a page wider than its window. */
export async function expectAccessible(page: Page): Promise<void> {
  await settled(page);
  // Contrast cannot be judged while colours are still changing, as they do after a change of theme.
  await page.evaluate(`new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted))).then(() =>
    Promise.allSettled(document.getAnimations().filter((each) => each instanceof CSSTransition).map((each) => each.finished)))`);
  if (await page.evaluate("typeof axe === 'undefined'")) await page.evaluate(AXE);
  const found =
    await page.evaluate(`axe.run({ resultTypes: ["violations", "incomplete"], preload: false }).then((result) => [
    ...result.violations.filter(({ impact }) => impact === "serious" || impact === "critical"),
    // Text in the very colour of its background is only "to be reviewed" for axe, which thinks it may be meant to hide.
    ...result.incomplete.map((rule) => ({ ...rule, nodes: rule.nodes.filter(({ any }) => any[0]?.data?.messageKey === "equalRatio") })),
  ].flatMap(({ id, nodes }) => nodes.map((node) => [id, node.html, node.failureSummary].join(" | "))))`);
  expect(found, page.url()).toEqual([]);
  const overflow = await page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth");
  expect(overflow, `pixels by which ${page.url()} scrolls sideways`).toBe(0);
}
