import { useQueries } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { inBatches } from "../api/batches.ts";
import { useFormat } from "../format/use-format.ts";
import { Badge } from "../ui/badges.tsx";
import { effortName } from "../ui/effort-name.ts";

/** The most that the route takes. */
const AT_ONCE = 100;

/** For the rows of a list: a badge for each activity that set a new best, which names the longest. */
export function useNewBestMarks(activities: { id: string }[]): (activityId: string) => ReactNode {
  const { t } = useTranslation();
  const format = useFormat();
  const ids = activities.map(({ id }) => id);
  const replies = useQueries({
    queries: inBatches(ids, AT_ONCE).map((batch) => {
      const query = { activityIds: batch.join(",") };
      return { queryKey: ["GET /v1/new-bests", { query }], queryFn: () => api.call("GET /v1/new-bests", { query }) };
    }),
  });
  const bests = replies.flatMap(({ data }) => data?.items ?? []).sort((a, b) => b.durationS - a.durationS);
  return (activityId) => {
    const [longest, ...others] = bests.filter((best) => best.activityId === activityId);
    if (!longest) return null;
    const name = effortName(longest, format);
    const what = longest.kind === "power" ? t("best.power", { time: name }) : name;
    return (
      <Badge tone="good">
        {t("best.new")}: {what}
        {others.length > 0 && ` +${others.length}`}
      </Badge>
    );
  };
}
