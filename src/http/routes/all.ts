import { accountRoutes } from "./accounts.ts";
import { activityRoutes } from "./activities.ts";
import { appWorkoutRoutes } from "./app-workouts.ts";
import { athleteTokenRoutes } from "./athlete-tokens.ts";
import { athleteRoutes } from "./athletes.ts";
import { batchRoutes } from "./batches.ts";
import { bulkChangeRoutes } from "./bulk-changes.ts";
import { changeRoutes } from "./changes.ts";
import { checkInRoutes } from "./check-ins.ts";
import { connectionRoutes } from "./connections.ts";
import { eventRoutes } from "./events.ts";
import { importRoutes } from "./imports.ts";
import { journeyRoutes } from "./journeys.ts";
import { libraryRoutes } from "./library.ts";
import { notificationRoutes } from "./notifications.ts";
import { operationRoutes } from "./operations.ts";
import { planRoutes } from "./plans.ts";
import { privacyRoutes } from "./privacy.ts";
import { programmeRoutes } from "./programmes.ts";
import { recoveryRoutes } from "./recovery.ts";
import { markRoutes, raceRoutes } from "./season.ts";
import { sendingRoutes } from "./sending.ts";
import { trainingRoutes } from "./training.ts";

/** Under the headings of the API reference. */
export const ROUTES = {
  Athletes: athleteRoutes,
  Connections: connectionRoutes,
  Activities: activityRoutes,
  Apps: [...appWorkoutRoutes, ...batchRoutes, ...athleteTokenRoutes],
  Imports: importRoutes,
  Journeys: journeyRoutes,
  Training: trainingRoutes,
  Recovery: [...recoveryRoutes, ...checkInRoutes],
  Plans: planRoutes,
  Races: raceRoutes,
  Marks: markRoutes,
  Sending: sendingRoutes,
  Changes: changeRoutes,
  Library: libraryRoutes,
  Programmes: [...programmeRoutes, ...bulkChangeRoutes],
  Events: eventRoutes,
  Notifications: notificationRoutes,
  Accounts: accountRoutes,
  Privacy: privacyRoutes,
  Operations: operationRoutes,
};
