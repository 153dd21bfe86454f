import { onTestFinished } from "vitest";

export interface Answer {
  status: number;
  headers: Headers;
  /** Parsed JSON, or the text of anything else. */
  body: ReturnType<typeof JSON.parse>;
}

interface StreamedEvent {
  id: string;
  type: string;
  data: Answer["body"];
}

interface EventStream {
  /** All that has arrived so far. */
  events: StreamedEvent[];
  /** Resolves with the events of a type once there are `count` of them. */
  until(type: string, count?: number): Promise<StreamedEvent[]>;
  /** Resolves when the server ends the stream. */
  ended: Promise<void>;
}

/** The API over plain HTTP, as someone with no client library would call it. */
export interface Api {
  call(method: string, path: string, body?: unknown): Promise<Answer>;
  /** The body of a reply that must be a success. */
  ok(method: string, path: string, body?: unknown): Promise<Answer["body"]>;
  follow(lastEventId?: string): Promise<EventStream>;
}

/** For comparing replies across a change that was undone, which still raises a version. */
export function withoutVersions(reply: unknown): unknown {
  return JSON.parse(JSON.stringify(reply), (name, value) => (name === "version" ? undefined : value));
}

export function apiAt(url: string, credentials: Record<string, string>): Api {
  async function call(method: string, path: string, body?: unknown): Promise<Answer> {
    const asJson = body !== undefined && !(body instanceof FormData);
    const reply = await fetch(url + path, {
      method,
      headers: { ...credentials, ...(asJson && { "content-type": "application/json" }) },
      body: asJson ? JSON.stringify(body) : (body as FormData | undefined),
      redirect: "manual",
    });
    const isJson = reply.headers.get("content-type")?.includes("json");
    return { status: reply.status, headers: reply.headers, body: await (isJson ? reply.json() : reply.text()) };
  }

  return {
    call,
    async ok(method, path, body) {
      const answer = await call(method, path, body);
      if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${JSON.stringify(answer.body)}`);
      return answer.body;
    },
    async follow(lastEventId) {
      const hangUp = new AbortController();
      onTestFinished(() => hangUp.abort());
      const headers = { ...credentials, ...(lastEventId !== undefined && { "last-event-id": lastEventId }) };
      const reply = await fetch(`${url}/v1/events`, { headers, signal: hangUp.signal });
      if (!reply.ok || !reply.body) throw new Error(`GET /v1/events: ${reply.status}`);
      return readEvents(reply.body.pipeThrough(new TextDecoderStream()));
    },
  };
}

function readEvents(text: AsyncIterable<string>): EventStream {
  const events: StreamedEvent[] = [];
  const waiting: (() => void)[] = [];

  async function read(): Promise<void> {
    let rest = "";
    for await (const chunk of text) {
      const frames = (rest + chunk).split("\n\n");
      rest = frames.pop() ?? "";
      for (const frame of frames) {
        const field = (name: string): string => new RegExp(`^${name}: (.*)$`, "m").exec(frame)?.[1] ?? "";
        if (field("data")) events.push({ id: field("id"), type: field("event"), data: JSON.parse(field("data")) });
      }
      for (const wake of waiting.splice(0)) wake();
    }
  }

  return {
    events,
    ended: read().catch(() => {}),
    async until(type, count = 1) {
      const found = (): StreamedEvent[] => events.filter((event) => event.type === type);
      while (found().length < count) await new Promise<void>((wake) => waiting.push(wake));
      return found();
    },
  };
}
