import { z } from "zod";
import { html, page } from "../core/page.ts";
import type { SimProvider } from "../core/provider.ts";
import { empty, json, type SimReply, type SimRequest } from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import type { Handler } from "../server.ts";
import type { Simulator } from "../simulator.ts";
import { controlPage } from "./page.ts";
import {
  editBody,
  faultBody,
  limitsBody,
  nightBody,
  permissionsBody,
  userBody,
  userRef,
  workoutBody,
  workoutRef,
} from "./schemas.ts";

type Action = (provider: SimProvider, body: unknown) => object | Promise<object>;

/** Each is `POST /control/PROVIDER/NAME`. */
const ACTIONS: Record<string, Action> = {
  users(provider, body) {
    const { name, connected } = userBody.parse(body);
    return connected ? provider.addUser({ name }) : provider.addUnconnectedUser({ name });
  },
  async workouts(provider, body) {
    const { providerUserId, announce, fileBase64, ...spec } = workoutBody.parse(body);
    const file = fileBase64 === undefined ? undefined : Buffer.from(fileBase64, "base64");
    const workout = provider.record({ providerUserId }, { ...spec, file });
    return { id: workout.id, statuses: announce ? await provider.announce(workout) : [] };
  },
  async nights(provider, body) {
    const { providerUserId, announce, ...input } = nightBody.parse(body);
    const user = { providerUserId };
    return announce ? provider.sleep(user, input) : { night: provider.recordNight(user, input), statuses: [] };
  },
  announce: (provider, body) => sent(provider.announce(found(provider, workoutRef.parse(body).id))),
  edit(provider, body) {
    const { id, ...edit } = editBody.parse(body);
    return sent(provider.edit(found(provider, id), edit));
  },
  delete: (provider, body) => sent(provider.delete(found(provider, workoutRef.parse(body).id))),
  revoke: (provider, body) => sent(provider.revoke(userRef.parse(body))),
  permissions(provider, body) {
    const { permissions, ...user } = permissionsBody.parse(body);
    return sent(provider.setPermissions(user, permissions));
  },
  faults(provider, body) {
    const { providerUserId, ...fault } = faultBody.parse(body);
    provider.inject({ ...fault, user: providerUserId === undefined ? undefined : { providerUserId } });
    return stateOf(provider);
  },
  "clear-faults"(provider) {
    provider.clearFaults();
    return stateOf(provider);
  },
  variants: (provider, body) => provider.vary(Object(body)),
  limits(provider, body) {
    provider.setLimits(limitsBody.parse(body));
    return stateOf(provider);
  },
  unsubscribe(provider) {
    if (!("unsubscribe" in provider) || typeof provider.unsubscribe !== "function") {
      throw new RangeError(`${provider.name} has no subscription API: its webhooks are set in its portal.`);
    }
    provider.unsubscribe();
    return stateOf(provider);
  },
};

/** The control page and its API: JSON for programs, forms for the page. */
export function controlHandler(simulator: Simulator): Handler {
  async function answer(request: SimRequest, isForm: boolean): Promise<SimReply> {
    const { pathname } = new URL(request.url, simulator.url);
    if (request.method === "GET" && pathname === "/") return controlPage(simulator);
    if (request.method === "GET" && pathname === "/control/settings") return json(200, simulator.settings());
    const [, root, name = "", actionName] = pathname.split("/");
    if (root === "control" && request.method === "GET" && !actionName)
      return json(200, stateOf(simulator.provider(name)));
    const action = Object.entries(ACTIONS).find(([candidate]) => candidate === actionName)?.[1];
    if (root !== "control" || request.method !== "POST" || !action) {
      return json(404, { message: `Open / or POST to /control/PROVIDER/ one of: ${Object.keys(ACTIONS).join(", ")}.` });
    }
    const { origin, host } = request.headers ?? {};
    if (origin && origin !== `http://${host}`)
      return json(403, { message: "Another site's page may not control this." });

    const text = request.body || "{}";
    const filledIn = (): object =>
      Object.fromEntries([...new URLSearchParams(request.body)].filter(([, value]) => value));
    const result = await action(simulator.provider(name), isForm ? filledIn() : JSON.parse(text));
    return isForm ? empty(303, { location: `/#${name}` }) : json(200, result);
  }

  return async (request) => {
    // curl labels any body as a form, so it is asking for a page that marks a browser.
    const isForm = request.headers?.accept?.includes("text/html") ?? false;
    try {
      return await answer(request, isForm);
    } catch (error) {
      if (!(error instanceof z.ZodError || error instanceof RangeError || error instanceof SyntaxError)) throw error;
      const message = error instanceof z.ZodError ? z.prettifyError(error) : error.message;
      return isForm
        ? page(400, "That did not work", html`<pre>${message}</pre><a href="/">Back</a>`)
        : json(400, { message });
    }
  };
}

async function sent(statuses: Promise<number[]>): Promise<object> {
  return { statuses: await statuses };
}

function found(provider: SimProvider, id: string): SimWorkout {
  const workout = provider.workout(id);
  if (!workout) throw new RangeError(`The simulated ${provider.name} has no workout "${id}".`);
  return workout;
}

function stateOf(provider: SimProvider): object {
  return {
    users: provider.users(),
    faults: provider.faults().map(({ struck: _struck, cleared: _cleared, ...fault }) => fault),
    variants: provider.vary(),
    limits: provider.limits(),
    calls: provider.calls.recent().slice(-50),
    deliveries: provider.deliveries().slice(-50),
    waitingWebhooks: provider.waitingWebhooks(),
  };
}
