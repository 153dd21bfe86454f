import { coros } from "./coros/coros.ts";
import { garmin } from "./garmin/garmin.ts";
import { garminPersonal } from "./garmin-personal/garmin-personal.ts";
import { intervals } from "./intervals/intervals.ts";
import { polar } from "./polar/polar.ts";
import { strava } from "./strava/strava.ts";
import { suunto } from "./suunto/suunto.ts";
import { wahoo } from "./wahoo/wahoo.ts";

export const DIALECTS = { garmin, polar, strava, suunto, wahoo, coros, intervals, "garmin-personal": garminPersonal };

export type ProviderName = keyof typeof DIALECTS;
export type ControlsOf<Name extends ProviderName> = ReturnType<(typeof DIALECTS)[Name]>["controls"];

export const PROVIDER_NAMES = Object.keys(DIALECTS) as ProviderName[];

/** Those that a watch syncs to, and that announce each workout. */
export const BRAND_NAMES = PROVIDER_NAMES.filter((name) => name !== "intervals" && name !== "garmin-personal");
