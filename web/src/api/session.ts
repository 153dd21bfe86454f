import { queryOptions, useQuery } from "@tanstack/react-query";
import { createContext, useContext } from "react";
import { type Preferences, setPreferences } from "../preferences.ts";
import { api, problemOf, queryClient, type ReplyOf, SESSION_KEY } from "./api.ts";

export type Person = ReplyOf<"GET /v1/me">;

/** An account's language and units follow it to every device. */
function adopt(person: Person): Person {
  const { language, units } = person;
  setPreferences({ ...(language && { language }), ...(units && { units }) });
  return person;
}

export const sessionQuery = queryOptions({
  queryKey: SESSION_KEY,
  queryFn: ({ signal }) =>
    api.call("GET /v1/me", { signal }).then(adopt, (error: unknown) => {
      if (problemOf(error)?.status === 401) return null;
      throw error;
    }),
});

/** For public pages. Null when nobody is signed in. */
export function useSession(): Person | null {
  return useQuery(sessionQuery).data ?? null;
}

export const MeContext = createContext<Person | null>(null);

/** For pages inside the shell. */
export function useMe(): Person {
  const me = useContext(MeContext);
  if (!me) throw new Error("useMe is for pages inside the shell. A public page calls useSession.");
  return me;
}

/** A full load, so that nothing read by one person is still in memory for the next. */
export function enterAt(path: string): void {
  location.assign(path);
}

export async function signOut(): Promise<void> {
  // A shared phone must not go on showing this person's workouts.
  const worker = await navigator.serviceWorker?.getRegistration();
  await (await worker?.pushManager?.getSubscription())?.unsubscribe();
  await api.call("DELETE /v1/session");
  enterAt("/sign-in");
}

/** Takes effect on this device at once, and on the account if someone is signed in. */
export async function choosePreferences(change: Partial<Preferences>): Promise<void> {
  setPreferences(change);
  if (!queryClient.getQueryData(sessionQuery.queryKey)) return;
  await queryClient.cancelQueries({ queryKey: SESSION_KEY });
  const person = await api.call("PATCH /v1/me", { body: change });
  queryClient.setQueryData(sessionQuery.queryKey, person);
}
