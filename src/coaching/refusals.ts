import { general, refusalsOf } from "../platform/refusal.ts";

export const coachingRefusal = refusalsOf({
  notAuthor: general("forbidden", "Only its author may delete a comment."),
});
