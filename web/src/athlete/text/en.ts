import keys from "./keys.en.ts";
import settings from "./settings.en.ts";
import sync from "./sync.en.ts";
import training from "./training.en.ts";

export default {
  tab: {
    today: "Today",
    calendar: "Calendar",
    fitness: "Fitness",
    connections: "Watch",
    where: "Where is the workout?",
    import: "Import",
    thresholds: "Thresholds",
    injuries: "Injuries",
    settings: "Profile",
  },
  ...training,
  ...sync,
  ...keys,
  ...settings,
} as const;
