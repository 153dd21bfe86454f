import keys from "./keys.en.ts";
import settings from "./settings.en.ts";
import sync from "./sync.en.ts";
import training from "./training.en.ts";

export default {
  tabs: {
    today: "Today",
    calendar: "Calendar",
    progress: "Progress",
    workouts: "Workouts",
    health: "Health",
    setUp: "Set-up",
  },
  tab: {
    today: "Today",
    calendar: "Calendar",
    races: "Races",
    volume: "Volume",
    bests: "Bests and curves",
    workouts: "Workouts",
    fitness: "Fitness",
    connections: "Watch",
    where: "Where is the workout?",
    import: "Import",
    thresholds: "Thresholds",
    recovery: "Recovery",
    injuries: "Injuries",
    risk: "Injury index",
    settings: "Profile and privacy",
  },
  ...training,
  ...sync,
  ...keys,
  ...settings,
} as const;
