import type { Area } from "../shell/area.ts";

export const activityArea: Area = {
  pages: [
    { path: "/activities/$id", access: "signedIn", load: () => import("./activity.tsx") },
    { path: "/activities/$id/compare/$other", access: "signedIn", load: () => import("../results/compare.tsx") },
  ],
  navigation: [],
};
