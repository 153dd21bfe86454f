import {
  IconCalendarWeek,
  IconCategory,
  IconStairsUp,
  IconSunrise,
  IconUserPlus,
  IconUsers,
} from "@tabler/icons-react";
import type { Area } from "../shell/area.ts";

export const coachArea: Area = {
  pages: [
    { path: "/coach", access: "coach", load: () => import("./today.tsx") },
    { path: "/roster", access: "coach", load: () => import("./roster.tsx") },
    { path: "/planner", access: "coach", load: () => import("./planner/planner.tsx") },
    { path: "/programmes", access: "coach", load: () => import("../programmes/list.tsx") },
    { path: "/programmes/$id", access: "coach", load: () => import("../programmes/programme.tsx") },
    { path: "/groups", access: "coach", load: () => import("./groups.tsx") },
    { path: "/add-athletes", access: "coach", load: () => import("./add-athletes.tsx") },
  ],
  navigation: [
    { to: "/coach", role: "coach", icon: IconSunrise, label: { en: "Today", es: "Hoy" } },
    { to: "/roster", role: "coach", icon: IconUsers, label: { en: "Roster", es: "Equipo" } },
    { to: "/planner", role: "coach", icon: IconCalendarWeek, label: { en: "Planner", es: "Planificar" } },
    { to: "/programmes", role: "coach", icon: IconStairsUp, label: { en: "Programmes", es: "Programas" } },
    { to: "/groups", role: "coach", icon: IconCategory, label: { en: "Groups", es: "Grupos" } },
    { to: "/add-athletes", role: "coach", icon: IconUserPlus, label: { en: "Add athletes", es: "Añadir atletas" } },
  ],
};
