import type { Area } from "../shell/area.ts";

export const commentsArea: Area = {
  pages: [{ path: "/plans/$id", access: "signedIn", load: () => import("./plan.tsx") }],
  navigation: [],
};
