import { join } from "node:path";
import pino from "pino";
import { expect, it, onTestFinished } from "vitest";
import { migrate } from "../platform/db/migrate.ts";
import { MIGRATIONS } from "../platform/db/migrations/all.ts";
import { openPostgres } from "../platform/db/postgres.ts";
import { openSqlite } from "../platform/db/sqlite.ts";
import { describeOnEngines, scratchStorage } from "../testing/storage.ts";

const DAY = 86_400_000;

/** Ana has changed her name and language under Account. Her coach has answered one comment, and missed the last. */
const LEFT_BY_0_1_0 = `
insert into athletes (id, name, time_zone, language, created_at) values ('a', 'A.', 'UTC', 'en', 0), ('b', 'B.', 'UTC', 'en', 0);
insert into people (id, name, email, admin, coach, language, created_at, updated_at)
values ('ana', 'Ana', 'ana@example.com', 0, 0, 'es', '', ''), ('cleo', 'Cleo', 'cleo@example.com', 1, 1, null, '', '');
insert into profile_owners values ('a', 'ana');
insert into coaching values ('a', 'cleo', 0, 0), ('b', 'cleo', 0, null);
insert into comments values
  ('1', 'b', 'key', null, 'App', 'Long ago', 0),
  ('2', 'a', 'ana', 'ana', 'Ana', 'Answered', ${20 * DAY}),
  ('3', 'a', 'cleo', 'cleo', 'Cleo', 'The answer', ${21 * DAY}),
  ('4', 'a', 'ana', 'ana', 'Ana', 'My knee hurts', ${22 * DAY});
insert into push_subscriptions values ('phone', 'a', 'push.example.com', 'sealed', 0);
insert into push_messages values ('m', 'phone', 'line', '{}', 0, 0, 0);
`;

describeOnEngines("an upgrade from 0.1.0", (engine) => {
  it("gives a profile its owner's name, delivers unanswered comments and keeps notifications", async () => {
    const { LAPWING_DATA_DIR, LAPWING_DATABASE_URL: url } = await scratchStorage(engine);
    const db = url
      ? openPostgres({ url, connections: 2, timeoutMs: 10_000 }, pino({ level: "silent" }))
      : await openSqlite(join(LAPWING_DATA_DIR, "lapwing.db"));
    onTestFinished(() => db.destroy());
    const [first] = MIGRATIONS;
    const filled = { ...first, up: (editor) => first.up(editor).then(() => editor.run(LEFT_BY_0_1_0)) };
    await migrate(db, { migrations: [filled] });
    await migrate(db);

    const all = (table) => db.selectFrom(table).selectAll().execute();
    expect(await db.selectFrom("athletes").select(["name", "language"]).orderBy("id").execute()).toEqual([
      { name: "Ana", language: "es" },
      { name: "B.", language: "en" },
    ]);
    expect(await all("inboxEntries")).toEqual([{ personId: "cleo", commentId: "4", readAt: null, mailId: null }]);
    expect(await all("pushSubscriptions")).toMatchObject([{ athleteId: "a", personId: null }]);
    expect(await all("pushMessages")).toHaveLength(1);
  });
});
