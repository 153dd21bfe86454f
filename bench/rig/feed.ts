import { Client } from "undici";

/** Not those of an import. */
const CREATED = /event: activity\.created\ndata: (?![^\n]{0,400}"origin":"import")/g;
const PATIENCE_MS = 120_000;

/** A coach's open event stream. */
export interface Feed {
  /** Resolves, with the time, once this many more workouts than were last asked for have been shown. */
  shown(more: number): Promise<number>;
  close(): Promise<void>;
}

export async function openFeed(url: string, authorization: string): Promise<Feed> {
  const client = new Client(url, { bodyTimeout: 0 });
  const { body } = await client.request({ method: "GET", path: "/v1/events", headers: { authorization } });
  let [count, wanted, rest] = [0, 0, ""];
  let onProgress = (): void => {};
  body.on("error", () => {});
  body.on("data", (chunk: Buffer) => {
    const text = rest + chunk.toString("latin1");
    const whole = text.lastIndexOf("\n\n") + 1;
    rest = text.slice(whole);
    const created = text.slice(0, whole).match(CREATED)?.length ?? 0;
    count += created;
    if (created > 0) onProgress();
  });

  return {
    shown: (more) =>
      new Promise((resolve, reject) => {
        wanted += more;
        const stuck = setTimeout(() => reject(new Error(`Only ${count} of ${wanted} workouts arrived.`)), PATIENCE_MS);
        onProgress = () => {
          stuck.refresh();
          if (count < wanted) return;
          clearTimeout(stuck);
          resolve(performance.now());
        };
        onProgress();
      }),
    close: () => client.destroy(),
  };
}
