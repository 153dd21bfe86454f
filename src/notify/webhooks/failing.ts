import type { Queries } from "../../platform/db/database.ts";

/** Endpoints that are on, and whose receivers have taken nothing since they last failed. */
export function failingEndpoints(db: Queries): Promise<{ id: string; url: string; failingSince: number }[]> {
  return db
    .selectFrom("webhookEndpoints")
    .select(["id", "url", "failingSince"])
    .where("disabledBy", "is", null)
    .where("failingSince", "is not", null)
    .$narrowType<{ failingSince: number }>()
    .orderBy("failingSince")
    .execute();
}
