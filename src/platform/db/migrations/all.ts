import { schema } from "./0001_schema.ts";
import { connections } from "./0003_connections.ts";
import type { Migration } from "./migration.ts";

/** In the order that they run. */
export const MIGRATIONS: Migration[] = [schema, connections];
