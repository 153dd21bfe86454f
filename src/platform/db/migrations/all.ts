import { schema } from "./0001_schema.ts";
import type { Migration } from "./migration.ts";

/** In the order that they run. */
export const MIGRATIONS: Migration[] = [schema];
