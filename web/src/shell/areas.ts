import { accountArea } from "../account/area.ts";
import { activityArea } from "../activity/area.ts";
import { adminArea } from "../admin/area.ts";
import { athleteArea } from "../athlete/area.ts";
import { coachArea } from "../coach/area.ts";
import { commentsArea } from "../comments/area.ts";
import { demoArea } from "../demo/area.ts";
import type { NavigationEntry, Role } from "./area.ts";

const AREAS = [coachArea, athleteArea, activityArea, commentsArea, adminArea, accountArea, demoArea];

export const PAGES = AREAS.flatMap((area) => area.pages);

export function navigationFor(roles: Role[]): NavigationEntry[] {
  return AREAS.flatMap((area) => area.navigation).filter(({ role }) => roles.includes(role));
}
