import { z } from "zod";
import { theAthlete } from "../../accounts/access.ts";
import { notFound } from "../../platform/refusal.ts";
import { eraseRecovery } from "../../privacy/erase-recovery.ts";
import { RecoveryDay, recoveryDays } from "../../recovery/days.ts";
import { DayEntry, deleteDay, putDay } from "../../recovery/entries.ts";
import { athleteOfNight, nightsById } from "../../recovery/night.ts";
import { chooseSources, RecoverySources, SourcesChange, sourcesOf } from "../../recovery/sources.ts";
import { Night } from "../objects.ts";
import { listOf, route } from "../route.ts";
import { DaysQuery } from "./inputs.ts";

/** Within each rule of access, the athlete's own choice decides: see `recovery/sight.ts`. */
export const recoveryRoutes = [
  route({
    method: "GET",
    path: "/v1/athletes/{id}/recovery",
    summary: "Read an athlete's nights and check-ins, an item a day, with each week against their normal",
    access: { who: "team", of: theAthlete },
    query: DaysQuery,
    reply: listOf(RecoveryDay).extend({ today: z.iso.date() }),
    async handle({ deps, viewer, params, query }) {
      return { ...(await recoveryDays(deps, viewer, params.id, query)), nextCursor: null };
    },
  }),
  route({
    method: "DELETE",
    path: "/v1/athletes/{id}/recovery",
    summary: "Erase all of an athlete's nights and check-ins, for good",
    access: { who: "self", of: theAthlete, noTokens: true },
    handle: ({ deps, viewer, params }) => eraseRecovery(deps, viewer, params.id),
  }),
  route({
    method: "GET",
    path: "/v1/athletes/{id}/recovery/sources",
    summary: "List the sources of each measure of recovery, in the order in which they count",
    access: { who: "team", of: theAthlete },
    reply: RecoverySources,
    handle: ({ deps, viewer, params }) => sourcesOf(deps.db, viewer, params.id),
  }),
  route({
    method: "PATCH",
    path: "/v1/athletes/{id}/recovery/sources",
    summary: "Choose the source that counts first for a measure, or null for the usual order",
    access: { who: "self", of: theAthlete },
    body: SourcesChange,
    reply: RecoverySources,
    handle: ({ deps, viewer, params, body }) => chooseSources(deps, viewer, params.id, body),
  }),
  route({
    method: "PUT",
    path: "/v1/athletes/{id}/sources/{source}/days/{date}",
    summary: "Store or replace a day's readings: your app's own, or by hand with the source `manual`",
    access: { who: "self", of: theAthlete },
    body: DayEntry,
    handle: ({ deps, viewer, params: { id, ...day }, body }) => putDay(deps, viewer, { athleteId: id, ...day }, body),
  }),
  route({
    method: "DELETE",
    path: "/v1/athletes/{id}/sources/{source}/days/{date}",
    summary: "Delete a day's readings: your app's own, or those by hand",
    access: { who: "self", of: theAthlete },
    handle: ({ deps, viewer, params: { id, ...day } }) => deleteDay(deps, viewer, { athleteId: id, ...day }),
  }),
  route({
    method: "GET",
    path: "/v1/nights/{id}",
    summary: "Read a night, as the change feed and webhooks give it",
    access: { who: "key", of: athleteOfNight },
    reply: Night,
    async handle({ deps, viewer, params }) {
      const [night] = await nightsById(deps.db, viewer, [params.id]);
      if (!night) throw notFound("item");
      return night;
    },
  }),
];
