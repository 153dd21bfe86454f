import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { ApiError } from "../../../src/client/client.ts";
import type { Action, DemoState } from "../../../src/demo/state.ts";
import { preferences } from "../preferences.ts";

export type { Action, Copy, DemoState, Followed, Loop, Peak } from "../../../src/demo/state.ts";

/** The demo's routes are no part of the API, so the typed client does not know them. */
async function call(path: string, init: RequestInit): Promise<DemoState> {
  const reply = await fetch(path, init);
  if (!reply.ok) throw new ApiError(await reply.json());
  return reply.json();
}

export const STATE_KEY = ["GET /demo/state"];

export function useDemoState(everyMs?: number): UseQueryResult<DemoState> {
  return useQuery({
    queryKey: STATE_KEY,
    queryFn: ({ signal }) => call("/demo/state", { signal }),
    refetchInterval: everyMs,
  });
}

export function act(action: Action, athleteId: string): Promise<DemoState> {
  const headers = { "content-type": "application/json" };
  const body = JSON.stringify({ athleteId, language: preferences().language });
  return call(`/demo/actions/${action}`, { method: "POST", headers, body });
}
