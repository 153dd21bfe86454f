import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import type { Migration, SchemaEditor } from "./migration.ts";

export const installation: Migration = {
  name: "0010_installation",
  async up(editor) {
    await editor.run(`
      alter table installation add column public_url text;
      alter table installation add column restored_from text;
      alter table installation add column epoch text not null default '';
      alter table installation add column epoch_from bigint not null default 0;
    `);
    await editor.query(sql`update installation set epoch = ${randomUUID()}`);
    await mendJson(editor);
  },
};

/** Where 0.1.0 kept JSON with text from outside. */
const JSON_COLUMNS = {
  activities: "view",
  events: "data",
  held_notices: "notice",
  imports: "uploads",
  job_runs: "steps",
  jobs: "payload",
  overrides: "edits",
  push_messages: "payload",
  recordings: "parts",
  webhook_deliveries: "body",
};

/** `JSON.stringify` escapes a surrogate only if it is alone. An escaped backslash is matched so as to pass over it. */
const BAD_ESCAPE = /(\\\\)|\\u(?:0000|d[89a-f]..)/g;

/** PostgreSQL cannot look into JSON that escapes a NUL or half a character. */
async function mendJson({ query }: SchemaEditor): Promise<void> {
  for (const [tableName, columnName] of Object.entries(JSON_COLUMNS)) {
    const [table, column] = [sql.id(tableName), sql.id(columnName)];
    const key = sql.id({ events: "position", overrides: "recording_id" }[tableName] ?? "id");
    const suspect = sql`${column} like ${"%\\ud%"} escape '!' or ${column} like ${"%\\u0000%"} escape '!'`;
    for (const { id } of await query(sql<{ id: unknown }>`select ${key} as id from ${table} where ${suspect}`)) {
      const [row] = await query(sql<{ json: string }>`select ${column} as json from ${table} where ${key} = ${id}`);
      const mended = row?.json.replace(BAD_ESCAPE, (_, backslash) => backslash ?? "\uFFFD");
      await query(sql`update ${table} set ${column} = ${mended} where ${key} = ${id}`);
    }
  }
}
