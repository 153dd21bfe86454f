import { z } from "zod";
import { theAthlete } from "../../accounts/access.ts";
import { checkIn, deleteCheckIn } from "../../recovery/check-ins/check-ins.ts";
import { Reminder, reminderOf, setReminder } from "../../recovery/check-ins/reminders.ts";
import { CheckInInput } from "../../recovery/check-ins/view.ts";
import { CheckIn } from "../objects.ts";
import { route } from "../route.ts";

export const checkInRoutes = [
  route({
    method: "PUT",
    path: "/v1/athletes/{id}/check-ins/{date}",
    summary: "Say how an athlete feels on a date, in place of whatever they said",
    access: { who: "self", of: theAthlete },
    body: CheckInInput,
    reply: CheckIn,
    handle: ({ deps, viewer, params: { id, date }, body }) => checkIn(deps, viewer, { athleteId: id, date }, body),
  }),
  route({
    method: "DELETE",
    path: "/v1/athletes/{id}/check-ins/{date}",
    summary: "Delete a check-in",
    access: { who: "self", of: theAthlete },
    handle: ({ deps, viewer, params: { id, date } }) => deleteCheckIn(deps, viewer, { athleteId: id, date }),
  }),
  route({
    method: "GET",
    path: "/v1/athletes/{id}/check-in-reminder",
    summary: "Read when an athlete is reminded to check in",
    access: { who: "self", of: theAthlete },
    reply: Reminder,
    handle: ({ deps, viewer, params }) => reminderOf(deps.db, viewer, params.id),
  }),
  route({
    method: "PUT",
    path: "/v1/athletes/{id}/check-in-reminder",
    summary: "Set or stop the push that reminds an athlete to check in",
    access: { who: "self", of: theAthlete },
    body: z.strictObject(Reminder.shape),
    reply: Reminder,
    handle: ({ deps, viewer, params, body }) => setReminder(deps, viewer, params.id, body),
  }),
];
