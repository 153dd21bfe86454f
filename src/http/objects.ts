import { z } from "zod";
import { athletesById } from "../athletes/athletes.ts";
import { AthleteView, athleteView } from "../athletes/view.ts";
import { activitiesById } from "../calendar/activities.ts";
import { CommentView, commentsById } from "../coaching/comments/comments.ts";
import { connectionsById } from "../connections/health.ts";
import { ConnectionView } from "../connections/view.ts";
import type { Kind } from "../events/kinds.ts";
import { planViews } from "../plans/list.ts";
import { marksById } from "../plans/marks/marks.ts";
import { MarkView } from "../plans/marks/view.ts";
import { racesById } from "../plans/races/races.ts";
import { RaceView } from "../plans/races/view.ts";
import { plansWhere } from "../plans/stored-plans.ts";
import { PlanView } from "../plans/view.ts";
import { checkInsById } from "../recovery/check-ins/read.ts";
import { CheckInView } from "../recovery/check-ins/view.ts";
import { NightView, nightsById } from "../recovery/night.ts";
import { ANY_KEY } from "../recovery/sight.ts";
import { ActivityView } from "../vocabulary/activity.ts";
import type { HttpDeps } from "./deps.ts";

// The objects that have versions. A route that replies with one, or with a list of them, returns their plain views.

/** The default is for a reply that was stored with its change, before that had a position. No version is lower. */
export const Version = z.int().default(0).describe("Rises with each change. Keep the copy that has the highest.");

const version = { version: Version };
export const Athlete = AthleteView.extend(version).meta({ id: "Athlete" });
export const Connection = ConnectionView.extend(version).meta({ id: "Connection" });
export const Activity = ActivityView.extend(version).meta({ id: "Activity" });
export const Plan = PlanView.extend(version).meta({ id: "Plan" });
export const Race = RaceView.extend(version).meta({ id: "Race" });
export const Mark = MarkView.extend(version).meta({ id: "Mark" });
export const CheckIn = CheckInView.extend(version).meta({ id: "CheckIn" });
export const Night = NightView.extend(version).meta({ id: "Night" });
export const Comment = CommentView.extend(version).meta({ id: "Comment" });

export interface Stored {
  id: string;
  deleted?: boolean;
}

export interface ObjectKind {
  schema: z.ZodObject;
  /** Those of up to 500 that exist, as their own routes give them. */
  read(deps: HttpDeps, ids: string[]): Promise<Stored[]>;
}

export const OBJECTS = {
  athlete: { schema: Athlete, read: async ({ db }, ids) => (await athletesById(db, ids)).map(athleteView) },
  connection: { schema: Connection, read: connectionsById },
  activity: { schema: Activity, read: ({ db }, ids) => activitiesById(db, ids) },
  plan: {
    schema: Plan,
    read: async (deps, ids) => planViews(deps, await plansWhere(deps.db, (eb) => eb("id", "in", ids))),
  },
  race: { schema: Race, read: ({ db }, ids) => racesById(db, ids) },
  mark: { schema: Mark, read: ({ db }, ids) => marksById(db, ids) },
  checkIn: { schema: CheckIn, read: ({ db }, ids) => checkInsById(db, ANY_KEY, ids) },
  night: { schema: Night, read: ({ db }, ids) => nightsById(db, ANY_KEY, ids) },
  comment: { schema: Comment, read: ({ db }, ids) => commentsById(db, ids) },
} satisfies Record<Kind, ObjectKind>;
