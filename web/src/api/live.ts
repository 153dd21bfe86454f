import type { Query } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import type { EventType } from "../../../src/events/kinds.ts";
import { api, queryClient, SESSION_KEY } from "./api.ts";
import { restMs } from "./pace.ts";
import { mayHaveChanged } from "./reach.ts";

/** The server's own list, which vite.config.ts writes in. */
declare const SERVER_EVENT_TYPES: EventType[];
export const EVENT_TYPES = SERVER_EVENT_TYPES;

export type LiveEvent = { type: EventType; athleteId: string } & Record<string, unknown>;

const REOPEN_MS = 5000;

const listeners = new Set<(event: LiveEvent) => void>();
const changed = new Set<string>();
const heard = new Set<EventType>();
let refreshing = false;

function concerns({ queryKey }: Query, athleteIds: Set<string>, types: EventType[]): boolean {
  const [operation, options] = queryKey as [string, { params?: { id?: string } }?];
  if (operation === SESSION_KEY[0] || !mayHaveChanged(operation, types)) return false;
  return !operation.startsWith("GET /v1/athletes/{id}") || athleteIds.has(options?.params?.id ?? "");
}

async function refresh({ athleteId, type }: LiveEvent): Promise<void> {
  heard.add(type);
  changed.add(athleteId);
  if (refreshing) return;
  refreshing = true;
  while (changed.size > 0) {
    const athleteIds = new Set(changed);
    const types = [...heard];
    changed.clear();
    heard.clear();
    const began = performance.now();
    await readAgain((query) => concerns(query, athleteIds, types));
    const rest = restMs({ tookMs: performance.now() - began, athletes: athleteIds.size });
    await new Promise((resume) => setTimeout(resume, rest));
  }
  refreshing = false;
}

/** A first read that is under way may be older than the news, and invalidating would only join it. */
async function readAgain(predicate: (query: Query) => boolean): Promise<void> {
  const underWay = queryClient.getQueryCache().findAll({ predicate, fetchStatus: "fetching" });
  await Promise.allSettled(underWay.map((query) => query.promise));
  await queryClient.invalidateQueries({ predicate });
}

function receive({ data }: MessageEvent<string>): void {
  const event: LiveEvent = JSON.parse(data);
  for (const listener of listeners) listener(event);
  void refresh(event);
}

/** Whom this person sees has changed, or a name, or what they have read. Closed pages forget what they showed. */
function refreshAll(): void {
  queryClient.removeQueries({ type: "inactive" });
  void readAgain(() => true);
}

/** Keeps every query fresh from the event stream, and says whether that is open. Only the shell calls it. */
export function useLiveStream(): boolean {
  const [open, setOpen] = useState(false);

  useEffect(() => {
    let source: EventSource | undefined;
    let timer: number | undefined;

    function connect(): void {
      source?.close();
      clearTimeout(timer);
      setOpen(false);
      // Over HTTP/1.1 a browser allows six connections to a host, so a hidden tab gives up its own.
      if (document.hidden) return;
      const opening = new EventSource(api.url("GET /v1/events"));
      for (const type of EVENT_TYPES) opening.addEventListener(type, receive);
      opening.addEventListener("stream.refresh", refreshAll);
      // Events were missed while it was closed, so opening reads everything again.
      opening.onopen = () => {
        setOpen(true);
        void readAgain(() => true);
      };
      opening.onerror = () => {
        setOpen(false);
        // The browser retries a dropped connection by itself, but not a refusal such as a proxy's 502.
        if (opening.readyState !== EventSource.CLOSED) return;
        void queryClient.invalidateQueries({ queryKey: SESSION_KEY });
        timer = window.setTimeout(connect, REOPEN_MS);
      };
      source = opening;
    }

    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      document.removeEventListener("visibilitychange", connect);
      source?.close();
      clearTimeout(timer);
    };
  }, []);

  return open;
}

/** For a page that wants the events themselves. Its queries are refreshed without this. */
export function useLiveEvents(listener: (event: LiveEvent) => void): void {
  const hear = useEffectEvent(listener);
  useEffect(() => {
    const own = (event: LiveEvent): void => hear(event);
    listeners.add(own);
    return () => void listeners.delete(own);
  }, []);
}
