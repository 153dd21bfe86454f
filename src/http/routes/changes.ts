import { z } from "zod";
import type { Kind } from "../../events/kinds.ts";
import { OBJECTS, Version } from "../objects.ts";
import { PageQuery, route } from "../route.ts";
import { readChanges } from "../versions.ts";

function changeOf<K extends Kind>(kind: K) {
  const schema: (typeof OBJECTS)[K]["schema"] = OBJECTS[kind].schema;
  return z.object({
    kind: z.literal(kind),
    id: z.string(),
    athleteId: z.string(),
    version: Version,
    deleted: z.boolean().describe("It was deleted, merged into another or erased."),
    data: z.nullable(schema).describe("What its own `GET` gives, or null if it is deleted."),
  });
}

type ChangeSchema = { [K in Kind]: ReturnType<typeof changeOf<K>> }[Kind];

// Each kind is paired with its own schema, which a `map` cannot say.
const Change = z
  .discriminatedUnion("kind", (Object.keys(OBJECTS) as Kind[]).map(changeOf) as [ChangeSchema])
  .meta({ id: "Change", description: "Later versions add kinds. Pass over one that you do not know." });

const Changes = z.object({
  items: z.array(Change),
  nextCursor: z.string().describe("Store it with the items. It never expires, unless a backup is restored."),
  hasMore: z.boolean(),
});

export const changeRoutes = [
  route({
    method: "GET",
    path: "/v1/changes",
    summary: "List all that has changed since a cursor or, without one, everything",
    // A person's copy would go wrong whenever their access to an athlete began or ended.
    access: "key",
    query: PageQuery,
    reply: Changes,
    // Each kind's `read` gives what its schema describes.
    handle: ({ deps, query }) => readChanges(deps, query) as Promise<z.output<typeof Changes>>,
  }),
];
