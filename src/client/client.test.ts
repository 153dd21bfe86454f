import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { testApp } from "../testing/app.ts";
import { ApiError, createClient } from "./client.ts";

describe("the typed client", () => {
  it("sends parameters, queries, JSON and files, and rejects with the server's problem", async () => {
    const app = await testApp("sqlite");
    const client = createClient({ baseUrl: `${app.url}/`, key: app.key });
    const externalId = "a&b=c/d é";
    const athlete = await client.call("POST /v1/athletes", { body: { name: "Made up", timeZone: "UTC", externalId } });
    const params = { id: athlete.id };
    await app.athlete();
    expect((await client.call("GET /v1/athletes", { query: { externalId, cursor: undefined } })).items).toEqual([
      athlete,
    ]);
    expect(await client.call("DELETE /v1/athletes/{id}/claim-link", { params })).toBeUndefined();

    const body = new FormData();
    body.set("file", new Blob(["not a workout"]), "made-up.fit");
    expect((await client.send("POST /v1/athletes/{id}/uploads", { params, body })).status).toBe(202);

    const error = await client.call("PATCH /v1/athletes/{id}", { params, body: { timeZone: "Mars" } }).catch((e) => e);
    expect(error).toBeInstanceOf(ApiError);
    expect(error.problem).toMatchObject({ status: 400, code: "invalid", errors: [{ field: "timeZone" }] });
  });

  it("keeps a parameter inside its place in the path", () => {
    const url = (id) => createClient().url("GET /v1/athletes/{id}", { params: { id } });
    expect(url("a/b?c")).toBe("/v1/athletes/a%2Fb%3Fc");
    for (const id of ["..", "", undefined]) expect(() => url(id)).toThrow("params.id must be an id");
  });

  it("turns a proxy's error page into a problem", async () => {
    const client = createClient({ fetch: async () => new Response("<h1>Bad gateway</h1>", { status: 502 }) });
    await expect(client.call("GET /v1/me")).rejects.toMatchObject({ problem: { status: 502, code: "unavailable" } });
  });

  it("imports only types, so that no server code reaches a browser", () => {
    for (const file of ["client.ts", "webhooks.ts"]) {
      const source = readFileSync(new URL(file, import.meta.url), "utf8");
      expect(source).not.toMatch(/^(import|export) (?!type ).* from "(?!\.\/webhooks)/m);
    }
  });
});
