import {
  IconHeartRateMonitor,
  IconId,
  IconKey,
  IconMailExclamation,
  IconUsers,
  IconWebhook,
} from "@tabler/icons-react";
import type { Area } from "../shell/area.ts";

export const adminArea: Area = {
  pages: [
    { path: "/admin/status", access: "admin", load: () => import("./status.tsx") },
    { path: "/admin/dead-letters", access: "admin", load: () => import("./dead-letters.tsx") },
    { path: "/admin/people", access: "admin", load: () => import("./people.tsx") },
    { path: "/admin/profiles", access: "admin", load: () => import("./profiles.tsx") },
    { path: "/admin/keys", access: "admin", load: () => import("./keys.tsx") },
    { path: "/admin/webhooks", access: "admin", load: () => import("./endpoints.tsx") },
    { path: "/admin/webhooks/$id", access: "admin", load: () => import("./endpoint.tsx") },
  ],
  navigation: [
    { to: "/admin/status", role: "admin", icon: IconHeartRateMonitor, label: { en: "Status", es: "Estado" } },
    {
      to: "/admin/dead-letters",
      role: "admin",
      icon: IconMailExclamation,
      label: { en: "Dead letters", es: "Fallidos" },
    },
    { to: "/admin/people", role: "admin", icon: IconId, label: { en: "People", es: "Personas" } },
    { to: "/admin/profiles", role: "admin", icon: IconUsers, label: { en: "Profiles", es: "Perfiles" } },
    { to: "/admin/keys", role: "admin", icon: IconKey, label: { en: "API keys", es: "Claves API" } },
    { to: "/admin/webhooks", role: "admin", icon: IconWebhook, label: { en: "Webhooks", es: "Webhooks" } },
  ],
};
