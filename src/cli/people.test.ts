import { expect, it } from "vitest";
import { apiAt } from "../testing/api.ts";
import { lapwing, serveProcess } from "../testing/process.ts";
import { scratchStorage } from "../testing/storage.ts";

it("takes an operator from the first start, through a forgotten password, to a revoked key", async () => {
  const env = await scratchStorage("sqlite");
  const run = async (...args) => (await lapwing(args, env).ended).stdout.trim();
  const server = await serveProcess(env);
  const visitor = apiAt(server.url, {});
  const [, token] = await server.prints(/\/setup#(\S+)\n/);
  const email = "made-up@example.com";
  const account = { name: "Made up", email, password: "soon forgotten" };
  const { athleteId } = await visitor.ok("POST", "/v1/setup", { ...account, token, justMe: { timeZone: "UTC" } });

  const link = await run("people", "reset", "Made-Up@example.com");
  await visitor.ok("POST", "/v1/reset", { token: link.split("/reset#")[1], password: "remembered now" });
  await visitor.ok("POST", "/v1/session", { email, password: "remembered now" });
  expect(await run("people", "list")).toBe(`${email}\tadmin,athlete\tMade up\t${athleteId}`);

  const key = await run("keys", "create", "--name", "Reports", "--read-only");
  const reports = apiAt(server.url, { authorization: `Bearer ${key}` });
  await reports.ok("GET", "/v1/athletes");
  const [id, ...columns] = (await run("keys", "list")).split("\t");
  expect(columns).toEqual([`…${key.slice(-4)}`, "read-only", expect.any(String), "Reports"]);
  await run("keys", "revoke", id);
  expect((await reports.call("GET", "/v1/athletes")).status).toBe(401);
}, 60_000);
