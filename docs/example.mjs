// Creates an athlete, connects a simulated Polar account, and receives their run as a signed event.
// docs/api.md says how to run it.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { createClient, verifyWebhook } from "lapwing-sync/client";

const { LAPWING_KEY, LAPWING_URL = "http://127.0.0.1:3000", SIMULATOR_URL = "http://127.0.0.1:4010" } = process.env;
const lapwing = createClient({ baseUrl: LAPWING_URL, key: LAPWING_KEY });
const externalId = `member-${Date.now()}`;

async function simulate(what, body) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const reply = await fetch(`${SIMULATOR_URL}/control/polar/${what}`, request);
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

// 1. Say where events go, and keep the secret that signs them.
const receiver = createServer().listen(0, "127.0.0.1");
await once(receiver, "listening");
const endpoint = await lapwing.call("POST /v1/webhook-endpoints", {
  body: { url: `http://127.0.0.1:${receiver.address().port}/`, types: ["activity.created"] },
});

// 2. Verify the bytes as they came, before parsing them.
const arrival = new Promise((resolve) => {
  receiver.on("request", async (request, response) => {
    try {
      const event = await verifyWebhook({
        secret: endpoint.secret,
        headers: request.headers,
        body: await buffer(request),
      });
      response.writeHead(204).end();
      if (event.data.externalId === externalId) resolve(event);
    } catch {
      response.writeHead(400).end();
    }
  });
});

try {
  // 3. Create an athlete under your own id for them.
  const { id } = await lapwing.call("POST /v1/athletes", {
    body: { name: "Made-up athlete", timeZone: "Europe/Madrid", externalId },
  });

  // 4. Connect their watch. For a real person, POST …/connect-links and send them to the link instead.
  const account = await simulate("users", { connected: true });
  await lapwing.call("POST /v1/athletes/{id}/connections", { params: { id }, body: { provider: "polar", ...account } });

  // 5. They finish a run.
  await simulate("workouts", { providerUserId: account.providerUserId });
  const { type, data } = await arrival;
  const { sport, distanceM, load } = data.activity;
  console.log(`Verified ${type} for ${externalId}: ${sport}, ${Math.round(distanceM)} m, load ${Math.round(load)}`);
} finally {
  await lapwing.call("DELETE /v1/webhook-endpoints/{id}", { params: { id: endpoint.id } });
  receiver.close();
}
