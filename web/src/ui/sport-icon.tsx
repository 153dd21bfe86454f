import {
  type Icon,
  IconActivity,
  IconArrowsExchange,
  IconBarbell,
  IconBike,
  IconKayak,
  IconMedal,
  IconRun,
  IconSnowflake,
  IconSwimming,
  IconTrekking,
  IconWalk,
  IconYoga,
} from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Sport } from "../../../src/vocabulary/sport.ts";
import css from "./marks.module.css";

export type ShownSport = Sport | "multisport";

const LOOKS: Record<ShownSport, [Icon, string]> = {
  run: [IconRun, "green"],
  ride: [IconBike, "violet"],
  swim: [IconSwimming, "blue"],
  walk: [IconWalk, "gold"],
  hike: [IconTrekking, "gold"],
  row: [IconKayak, "blue"],
  ski: [IconSnowflake, "blue"],
  strength: [IconBarbell, "chestnut"],
  yoga: [IconYoga, "chestnut"],
  transition: [IconArrowsExchange, "grey"],
  other: [IconActivity, "grey"],
  multisport: [IconMedal, "chestnut"],
};

export function sportColour(sport: ShownSport): string {
  return `var(--series-${LOOKS[sport][1]})`;
}

/** On a tinted tile, unless a `size` is given. */
export function SportIcon({ sport, size }: { sport: ShownSport; size?: number }): ReactNode {
  const { t } = useTranslation();
  const [Drawing] = LOOKS[sport];
  const icon = (
    <Drawing size={size ?? 21} stroke={1.8} color={sportColour(sport)} role="img" aria-label={t(`sport.${sport}`)} />
  );
  if (size) return icon;
  return (
    <span className={css.sport} style={{ color: sportColour(sport) }}>
      {icon}
    </span>
  );
}
