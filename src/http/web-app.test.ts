import { expect, it } from "vitest";
import { readConfig } from "../app/config.ts";
import { testApp } from "../testing/app.ts";

const TILES = "https://tiles.example.com/{z}/{x}/{y}.png";

function told(page) {
  return JSON.parse(decodeURIComponent(/name="installation" content="([^"]*)"/.exec(page)[1]));
}

it("serves the app for its own paths, and a problem for unknown paths of the API", async () => {
  const app = await testApp("sqlite");
  for (const path of ["/", "/index.html", "/join", "/activities/some-id?from=a.b"]) {
    const { status, headers, body } = await app.call("GET", path);
    expect([status, headers.get("content-type"), headers.get("cache-control")], path).toEqual([
      200,
      "text/html; charset=utf-8",
      "no-cache",
    ]);
    expect(told(body)).toEqual({ tileUrl: null, tileCredit: null, demo: false, mail: [] });
  }
  for (const path of [
    "/v1",
    "/v1/nothing",
    "/webhooks/nothing",
    "/demo/state",
    "/metrics",
    "/health",
    "/readyz/",
    "/assets/gone.js",
    "/assets/",
    "/no/such.png",
  ]) {
    const { status, body } = await app.call("GET", path);
    expect([status, body.code], path).toEqual([404, "notFound"]);
  }
});

it("has an icon for pages that name none", async () => {
  const { status, headers } = await (await testApp("sqlite")).call("GET", "/favicon.ico");
  expect([status, headers.get("content-type")]).toEqual([200, "image/png"]);
});

it("allows nothing inline but styles that carry a nonce, which is new each time", async () => {
  const app = await testApp("sqlite");
  const nonces = new Set();
  for (const _ of [1, 2]) {
    const { headers, body } = await app.call("GET", "/");
    const nonce = /name="style-nonce" content="([^"]*)"/.exec(body)[1];
    expect(headers.get("content-security-policy")).toContain(`style-src 'self' 'nonce-${nonce}';`);
    expect(headers.get("content-security-policy")).not.toContain("unsafe");
    nonces.add(nonce);
  }
  expect(nonces.size).toBe(2);
});

it("sends assets precompressed and cached for good, and the files with fixed names fresh", async () => {
  const app = await testApp("sqlite");
  const [script] = /\/assets\/[\w-]+\.js/.exec((await app.call("GET", "/")).body);
  const texts = new Set();
  for (const encoding of ["br", "gzip", "identity"]) {
    const reply = await fetch(app.url + script, { headers: { "accept-encoding": encoding } });
    expect(reply.headers.get("content-encoding") ?? "identity").toBe(encoding);
    expect(reply.headers.get("content-type")).toContain("javascript");
    expect(reply.headers.get("cache-control")).toContain("immutable");
    expect(reply.headers.get("vary")).toMatch(/accept-encoding/i);
    texts.add(await reply.text());
  }
  expect(texts.size).toBe(1);
  expect((await app.call("GET", "/service-worker.js")).headers.get("cache-control")).toBe("public, max-age=0");
});

it("hands the tile server to the app as text, and lets its images through", async () => {
  const tileCredit = `© "Made-up" <maps> $& {{nonce}}`;
  const app = await testApp("sqlite", { env: { LAPWING_TILE_URL: TILES, LAPWING_TILE_CREDIT: tileCredit } });
  const { headers, body } = await app.call("GET", "/");
  expect(told(body)).toMatchObject({ tileUrl: TILES, tileCredit });
  expect(headers.get("content-security-policy")).toContain("img-src 'self' data: https://tiles.example.com;");
});

it("names the setting when a tile address cannot be used", () => {
  for (const LAPWING_TILE_URL of [
    "tiles.example.com/{z}/{x}/{y}.png",
    "https://tiles.example.com/",
    TILES.replace("tiles", "{s}"),
  ]) {
    expect(() => readConfig({ LAPWING_TILE_URL }, {})).toThrow(/LAPWING_TILE_URL must be one host's address/);
  }
});
