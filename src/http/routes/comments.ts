import { z } from "zod";
import { athleteOfActivity } from "../../calendar/activities.ts";
import {
  addComment,
  athleteOfComment,
  CommentView,
  deleteComment,
  listComments,
} from "../../coaching/comments/comments.ts";
import { prose } from "../../vocabulary/prose.ts";
import { listOf, PageQuery, route } from "../route.ts";

export const commentRoutes = [
  route({
    method: "GET",
    path: "/v1/activities/{id}/comments",
    summary: "List the comments on an activity, oldest first",
    access: { who: "team", of: athleteOfActivity },
    query: PageQuery,
    reply: listOf(CommentView),
    handle: ({ deps, params, query }) => listComments(deps.db, params.id, query),
  }),
  route({
    method: "POST",
    path: "/v1/activities/{id}/comments",
    summary: "Comment on an activity",
    access: { who: "team", of: athleteOfActivity },
    body: z.strictObject({ text: prose(4000) }),
    status: 201,
    reply: CommentView,
    handle: ({ deps, viewer, params, body }) => addComment(deps, viewer, params.id, body.text),
  }),
  route({
    method: "DELETE",
    path: "/v1/comments/{id}",
    summary: "Delete your comment",
    access: { who: "team", of: athleteOfComment },
    handle: ({ deps, viewer, params }) => deleteComment(deps, viewer, params.id),
  }),
];
