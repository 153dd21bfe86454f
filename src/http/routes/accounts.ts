import { linkRoutes } from "./links.ts";
import { mailRoutes } from "./mail.ts";
import { meRoutes } from "./me.ts";
import { peopleRoutes } from "./people.ts";
import { profileRoutes } from "./profiles.ts";
import { sharingRoutes } from "./sharing.ts";

export const accountRoutes = [
  ...meRoutes,
  ...linkRoutes,
  ...sharingRoutes,
  ...peopleRoutes,
  ...profileRoutes,
  ...mailRoutes,
];
