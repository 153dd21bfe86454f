import { QueryCache, QueryClient } from "@tanstack/react-query";
import { ApiError, createClient, type Problem } from "../../../src/client/client.ts";
import { repeatable } from "./repeats.ts";

export type { BodyOf, ItemOf, ReplyOf } from "../../../src/client/client.ts";

export const api = repeatable(createClient());

/** Null when the server was never reached. */
export function problemOf(error: unknown): Problem | null {
  return error instanceof ApiError ? error.problem : null;
}

export const SESSION_KEY = ["session"];

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error) {
      if (problemOf(error)?.code === "signedOut") queryClient.setQueryData(SESSION_KEY, null);
    },
  }),
  defaultOptions: {
    // "always" makes a call fail while offline, where the default would leave it waiting with nothing to say.
    mutations: { networkMode: "always" },
    queries: {
      networkMode: "always",
      refetchOnReconnect: "always",
      staleTime: 5000,
      retry: (failures, error) => failures < 1 && (problemOf(error)?.status ?? 500) >= 500,
    },
  },
});
