import { Readable } from "node:stream";
import { request } from "undici";
import type { ImportView } from "../../src/sync/imports/imports.ts";
import { apiOf, jsonOf } from "./api.ts";
import type { AccountExport } from "./export.ts";

const BOUNDARY = "lapwing-bench-0f3a9c71d2e8";

export interface RunningImport {
  view(): Promise<ImportView>;
  /** Whether the export's newest three months are on the calendar. */
  hasRecent(): Promise<boolean>;
  /** Erases its athlete, so that it does not go on at the next start. */
  abandon(): Promise<unknown>;
}

/** Uploads the export for a new athlete. */
export async function startImport(url: string, authorization: string, account: AccountExport): Promise<RunningImport> {
  const call = apiOf(url, { authorization });
  const profile = { name: "Made up", timeZone: "UTC" };
  const athlete = `/v1/athletes/${(await call<{ id: string }>("POST", "/v1/athletes", profile)).id}`;

  const opening = `--${BOUNDARY}\r\ncontent-disposition: form-data; name="file"; filename="export.zip"\r\n\r\n`;
  const body = Readable.from([opening, account.zip, `\r\n--${BOUNDARY}--\r\n`]);
  const headers = { authorization, "content-type": `multipart/form-data; boundary=${BOUNDARY}` };
  const reply = await request(`${url}${athlete}/uploads`, { method: "POST", headers, body });
  const { id } = await jsonOf<ImportView>(reply, "The upload");

  const recent = `${athlete}/activities?from=${account.recent.from}&limit=100`;
  return {
    view: () => call("GET", `/v1/imports/${id}`),
    hasRecent: async () => (await call<{ items: object[] }>("GET", recent)).items.length === account.recent.workouts,
    abandon: () => call("DELETE", athlete),
  };
}
