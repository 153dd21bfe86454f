import { hash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { EVENT_TYPES } from "../events/kinds.ts";
import { apiAt } from "../testing/api.ts";
import { testApp } from "../testing/app.ts";
import { OBJECTS } from "./objects.ts";
import { ROUTES } from "./routes/all.ts";

const routes = Object.values(ROUTES).flat();

describe("the OpenAPI document", () => {
  it("describes every route once, with an id of its own, and refers to nothing that it lacks", async () => {
    const document = await apiAt((await testApp("sqlite")).url, {}).ok("GET", "/openapi.json");
    const operations = Object.values(document.paths).flatMap(Object.values);
    expect(operations).toHaveLength(routes.length);
    expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(routes.length);
    for (const { method, path, accepts } of routes) {
      const { parameters = [], requestBody } = document.paths[path][method.toLowerCase()];
      const declared = parameters.filter((parameter) => parameter.in === "path").map(({ name }) => `{${name}}`);
      expect(declared).toEqual(path.match(/\{\w+\}/g) ?? []);
      if (accepts) expect(requestBody.content[accepts].schema.required).toEqual(["file"]);
    }
    const references = [...JSON.stringify(document).matchAll(/"\$ref":"#\/components\/schemas\/(.*?)"/g)];
    expect(references.map(([, name]) => name).filter((name) => !document.components.schemas[name])).toEqual([]);
    expect(document.paths["/v1/athletes/{id}"].get.operationId).toBe("getAthletesById");
    expect(Object.keys(document.webhooks)).toEqual([...EVENT_TYPES, "webhook.test"]);
    const { properties } = document.components.schemas.ActivityCreatedWebhook.properties.data;
    expect(properties.activity).toEqual({ $ref: "#/components/schemas/Activity" });
    expect(document.paths["/v1/events"].get.responses[200].content["text/event-stream"].schema.$ref).toMatch(
      /StreamEvent$/,
    );
  });

  it("has a reference page with every route, no script and no broken link", async () => {
    const page = await apiAt((await testApp("sqlite")).url, {}).ok("GET", "/reference");
    for (const { method, path } of routes) expect(page).toContain(`<b>${method}</b>${path}<`);
    for (const type of EVENT_TYPES) expect(page).toContain(`<summary><code>${type}<`);
    expect(page).not.toMatch(/<script|src=|href="[^#/]/);
    expect([...page.matchAll(/href="#(.*?)"/g)].filter(([, id]) => !page.includes(`id="${id}"`))).toEqual([]);
  });
});

describe("the API", () => {
  it.each([
    [undefined, "'self' data:"],
    ["https://tiles.example.com:8443/{z}/{x}/{y}.png?key=a;b", "'self' data: https://tiles.example.com:8443"],
  ])("allows only its own scripts, and images from the tile server %s", async (tileUrl, images) => {
    const app = await testApp("sqlite", { env: { LAPWING_TILE_URL: tileUrl } });
    const policy = (await app.call("GET", "/reference")).headers.get("content-security-policy").split(";");
    expect(policy).toEqual(
      expect.arrayContaining([
        "default-src 'none'",
        "script-src 'self'",
        "frame-ancestors 'none'",
        `img-src ${images}`,
      ]),
    );
  });

  it("allows each page its own style sheet, and no other inline style", async () => {
    const app = await testApp("sqlite");
    const { url } = await app.ok("POST", `/v1/athletes/${await app.athlete()}/connect-links`, {});
    for (const path of ["/reference", new URL(url).pathname, "/connect/expired"]) {
      const { headers, body } = await app.call("GET", path);
      const [, css] = body.match(/<style>(.*)<\/style>/s);
      expect(headers.get("content-security-policy")).toContain(`'sha256-${hash("sha256", css, "base64")}'`);
      expect(headers.get("content-security-policy") + body).not.toMatch(/unsafe-inline| style=/);
    }
  });

  it("refuses a misspelt field rather than taking its default", async () => {
    const app = await testApp("sqlite");
    const { status, body } = await app.call("POST", "/v1/keys", { name: "Reports", readonly: true });
    expect([status, body.detail]).toEqual([400, expect.stringContaining('"readonly"')]);

    const lenient = routes.filter(({ body }) => {
      const schema = body?.unwrap?.() ?? body;
      const hasOptional = Object.values(schema?.shape ?? {}).some((field) => field.safeParse(undefined).success);
      return hasOptional && !schema.safeParse({ misspelt: 1 }).error?.issues.some(({ keys }) => keys);
    });
    expect(lenient.map(({ method, path }) => `${method} ${path}`)).toEqual([]);
  });

  it("refuses a query parameter that a route does not know, but not on the pages that providers link to", async () => {
    const app = await testApp("sqlite");
    const { status, body } = await app.call("GET", "/v1/activities?limit=1&updatedSince=2026-01-01");
    expect([status, body.detail]).toEqual([400, expect.stringMatching(/^updatedSince: .* which takes .*cursor/)]);
    const own = `/v1/athletes/${await app.athlete()}`;
    expect((await app.call("GET", `${own}/connections?limit=500`)).status).toBe(200);
    expect((await app.call("DELETE", `${own}?dryRun=true`)).body.rule).toBe("unknownParameter");
    const { url } = await app.ok("POST", `${own}/connect-links`, {});
    expect((await app.call("GET", `${new URL(url).pathname}?utm_source=mail`)).status).toBe(200);
    expect(routes.filter(({ query }) => query && !query.shape)).toEqual([]);
  });

  it("gives a version wherever it replies with an object of the change feed", () => {
    const lacking = routes.filter(({ reply }) => {
      const shape = reply?.shape?.items?.element?.shape ?? reply?.shape;
      return Object.values(OBJECTS).some(({ schema }) => schema.shape.id === shape?.id && !shape.version);
    });
    expect(
      lacking.map(({ path }) => path),
      "Reply with the schema from objects.ts.",
    ).toEqual([]);
  });

  it("says which header a body that is not named as JSON lacks, and answers a bad path with a problem", async () => {
    const app = await testApp("sqlite");
    const path = `/v1/athletes/${await app.athlete()}`;
    for (const type of ["text/plain", "application/x-www-form-urlencoded", "multipart/form-data; boundary=b"]) {
      const { call } = apiAt(app.url, { authorization: `Bearer ${app.key}`, "content-type": type });
      const reply = await fetch(app.url + path, {
        method: "PATCH",
        headers: { authorization: `Bearer ${app.key}`, "content-type": type },
        body: '{"name":"Renamed"}',
      });
      expect(await reply.json()).toMatchObject({ status: 415, detail: expect.stringContaining("Content-Type") });
      expect((await call("POST", `${path}/claim-link`)).status).toBe(201);
    }
    expect((await app.call("GET", "/v1/athletes/100%")).body).toMatchObject({ status: 400, code: "invalid" });
  });

  it("takes an empty JSON body as none, and names what is wrong with a bad one", async () => {
    const app = await testApp("sqlite");
    const json = apiAt(app.url, { authorization: `Bearer ${app.key}`, "content-type": "application/json" });
    expect((await json.call("POST", `/v1/athletes/${await app.athlete()}/claim-link`)).status).toBe(201);
    expect((await json.call("POST", "/v1/athletes")).body.errors).toMatchObject([
      { field: "name" },
      { field: "timeZone" },
    ]);
    expect((await json.call("POST", "/v1/links/inspect", { token: "a\0" })).body.detail).toMatch(/^token: .*U\+0000/);
    expect((await json.call("GET", "/v1/events?lastEventId=%00")).body.detail).toMatch(/^lastEventId: .*U\+0000/);
  });
});
