import { theAthlete } from "../../accounts/access.ts";
import { calendarAt } from "../../notify/feed/calendar.ts";
import { CalendarFeed, FeedRequest, listFeeds, makeFeed, revokeFeed } from "../../notify/feed/feeds.ts";
import { listOf, route } from "../route.ts";

const access = { who: "team", of: theAthlete, noTokens: true } as const;

export const calendarFeedRoutes = [
  route({
    method: "POST",
    path: "/v1/athletes/{id}/calendar-feeds",
    summary: "Make your iCalendar feed of an athlete's plans and races, revoking the one before",
    access,
    body: FeedRequest,
    status: 201,
    reply: CalendarFeed,
    handle: ({ deps, viewer, params, body }) => makeFeed(deps, viewer, params.id, body),
  }),
  route({
    method: "GET",
    path: "/v1/athletes/{id}/calendar-feeds",
    summary: "List the feeds of an athlete's calendar. A coach sees only their own",
    access,
    reply: listOf(CalendarFeed),
    handle: async ({ deps, viewer, params }) => ({ items: await listFeeds(deps, viewer, params.id), nextCursor: null }),
  }),
  route({
    method: "DELETE",
    path: "/v1/athletes/{id}/calendar-feeds/{feedId}",
    summary: "Revoke a calendar feed",
    access,
    handle: ({ deps, viewer, params }) => revokeFeed(deps, viewer, params.id, params.feedId),
  }),
  route({
    method: "GET",
    path: "/feeds/{token}/calendar.ics",
    summary: "The feed that a calendar subscribes to",
    access: "public",
    sends: "text/calendar",
    async handle({ deps, params, response }) {
      const text = await calendarAt(deps, params.token);
      return response.header("x-robots-tag", "noindex").type("text/calendar; charset=utf-8").send(text);
    },
  }),
];
