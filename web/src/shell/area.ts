import type { Icon } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Language } from "../preferences.ts";

export type Role = "coach" | "athlete" | "admin";

interface AreaPage {
  /** `/activities/$id` gives the page `useParams({ strict: false }).id`. */
  path: string;
  /** A public page stands alone. The others appear inside the shell, once signed in. */
  access: "public" | "signedIn" | Role;
  load(): Promise<{ default: () => ReactNode }>;
}

export interface NavigationEntry {
  to: string;
  /** The paths at which it is the current entry, if there are more than its own. */
  covers?: string[];
  role: Role;
  icon: Icon;
  /** Here rather than in the area's catalogue, which loads only with the area's pages. */
  label: Record<Language, string>;
}

/** A part of the app. The first entry of a person's first role is their home, and the first four are a phone's tabs. */
export interface Area {
  pages: AreaPage[];
  navigation: NavigationEntry[];
}
