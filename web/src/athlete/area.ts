import { IconCalendar, IconChartLine, IconHeartbeat, IconHome, IconRun, IconSettings } from "@tabler/icons-react";
import type { Area, NavigationEntry } from "../shell/area.ts";
import { pathForCoach, SECTIONS, type Section, TABS, type Tab } from "./sections.ts";

const PAGES: Record<Section, Area["pages"][number]["load"]> = {
  today: () => import("./today.tsx"),
  calendar: () => import("./calendar/calendar.tsx"),
  races: () => import("./races/races.tsx"),
  volume: () => import("../results/volume.tsx"),
  bests: () => import("../results/bests.tsx"),
  workouts: () => import("../results/workouts.tsx"),
  fitness: () => import("./fitness/fitness.tsx"),
  recovery: () => import("../recovery/recovery.tsx"),
  injuries: () => import("./injuries.tsx"),
  risk: () => import("./fitness/risk.tsx"),
  connections: () => import("./sync/connections.tsx"),
  where: () => import("./sync/where.tsx"),
  import: () => import("./sync/import.tsx"),
  thresholds: () => import("./thresholds/thresholds.tsx"),
  settings: () => import("./settings/settings.tsx"),
};

const ENTRIES: Record<Tab, Pick<NavigationEntry, "icon" | "label">> = {
  today: { icon: IconHome, label: { en: "My day", es: "Mi día" } },
  calendar: { icon: IconCalendar, label: { en: "Calendar", es: "Calendario" } },
  progress: { icon: IconChartLine, label: { en: "Progress", es: "Progreso" } },
  workouts: { icon: IconRun, label: { en: "Workouts", es: "Entrenos" } },
  health: { icon: IconHeartbeat, label: { en: "Health", es: "Salud" } },
  setUp: { icon: IconSettings, label: { en: "Watch and set-up", es: "Reloj y ajustes" } },
};

export const athleteArea: Area = {
  pages: [
    ...SECTIONS.flatMap((name): Area["pages"] => [
      { path: `/${name}`, access: "athlete", load: PAGES[name] },
      { path: pathForCoach("$id", name), access: "signedIn", load: PAGES[name] },
    ]),
    { path: "/check-in", access: "athlete", load: () => import("../recovery/check-in.tsx") },
    { path: "/erased", access: "public", load: () => import("./settings/erased.tsx") },
  ],
  navigation: TABS.map(({ tab, first, sections }) => ({
    to: `/${first}`,
    covers: sections.map((name) => `/${name}`),
    role: "athlete",
    ...ENTRIES[tab],
  })),
};
