import type { Engine } from "../database.ts";

/** What a migration changes the database through. All that it does is one transaction. */
export interface SchemaEditor {
  engine: Engine;
  /** Runs statements that each end in a semicolon. `SERIAL_KEY` stands for the engine's own rising primary key. */
  run(statements: string): Promise<void>;
}

/** Once released, it never changes. So it imports nothing else of Lapwing's, which would change under it. */
export interface Migration {
  name: string;
  up(editor: SchemaEditor): Promise<void>;
}
