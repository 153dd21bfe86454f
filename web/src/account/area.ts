import type { Area } from "../shell/area.ts";

export const accountArea: Area = {
  pages: [
    { path: "/sign-in", access: "public", load: () => import("./sign-in.tsx") },
    { path: "/setup", access: "public", load: () => import("./setup.tsx") },
    { path: "/join", access: "public", load: () => import("./join.tsx") },
    { path: "/claim", access: "public", load: () => import("./claim.tsx") },
    { path: "/invite", access: "public", load: () => import("./invite.tsx") },
    { path: "/reset", access: "public", load: () => import("./reset.tsx") },
    { path: "/forgot", access: "public", load: () => import("../mail/forgot.tsx") },
    { path: "/unsubscribe", access: "public", load: () => import("../mail/unsubscribe.tsx") },
    { path: "/confirm", access: "signedIn", load: () => import("../mail/confirm.tsx") },
    { path: "/account", access: "signedIn", load: () => import("./account.tsx") },
  ],
  navigation: [],
};
