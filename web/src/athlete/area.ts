import {
  type Icon,
  IconBandage,
  IconCalendar,
  IconChartLine,
  IconDeviceWatch,
  IconFileUpload,
  IconGauge,
  IconHome,
  IconMapSearch,
  IconShieldLock,
} from "@tabler/icons-react";
import type { Language } from "../preferences.ts";
import type { Area } from "../shell/area.ts";
import { pathForCoach, SECTIONS, type Section } from "./sections.ts";

type SectionPage = Record<Language, string> & { icon: Icon; load: Area["pages"][number]["load"] };

const PAGES: Record<Section, SectionPage> = {
  today: { icon: IconHome, en: "My day", es: "Mi día", load: () => import("./today.tsx") },
  calendar: {
    icon: IconCalendar,
    en: "Calendar",
    es: "Calendario",
    load: () => import("./calendar/calendar.tsx"),
  },
  fitness: { icon: IconChartLine, en: "Fitness", es: "Condición", load: () => import("./fitness/fitness.tsx") },
  connections: {
    icon: IconDeviceWatch,
    en: "Watch",
    es: "Reloj",
    load: () => import("./sync/connections.tsx"),
  },
  where: {
    icon: IconMapSearch,
    en: "Where is my workout?",
    es: "¿Y mi entreno?",
    load: () => import("./sync/where.tsx"),
  },
  import: {
    icon: IconFileUpload,
    en: "Import files",
    es: "Importar archivos",
    load: () => import("./sync/import.tsx"),
  },
  thresholds: {
    icon: IconGauge,
    en: "Thresholds",
    es: "Umbrales",
    load: () => import("./thresholds/thresholds.tsx"),
  },
  injuries: { icon: IconBandage, en: "Injuries", es: "Lesiones", load: () => import("./injuries.tsx") },
  settings: {
    icon: IconShieldLock,
    en: "Profile and privacy",
    es: "Perfil y privacidad",
    load: () => import("./settings/settings.tsx"),
  },
};

export const athleteArea: Area = {
  pages: [
    ...SECTIONS.flatMap((name): Area["pages"] => [
      { path: `/${name}`, access: "athlete", load: PAGES[name].load },
      { path: pathForCoach("$id", name), access: "signedIn", load: PAGES[name].load },
    ]),
    { path: "/erased", access: "public", load: () => import("./settings/erased.tsx") },
  ],
  navigation: SECTIONS.map((name) => {
    const { icon, en, es } = PAGES[name];
    return { to: `/${name}`, role: "athlete", icon, label: { en, es } };
  }),
};
