import type { UseQueryResult } from "@tanstack/react-query";
import type { ItemOf, ReplyOf } from "../api/api.ts";
import { useApi } from "../api/queries.ts";
import { useAthlete } from "../athlete/athlete-page.tsx";
import { addDays } from "../format/days.ts";

export type RecoveryDay = ItemOf<"GET /v1/athletes/{id}/recovery">;
export type CheckIn = NonNullable<RecoveryDay["checkIn"]>;

/** Whether the reader sees anything of this athlete's recovery. The server decides: this spares it the asking. */
export function useSeesRecovery(): boolean {
  const { own, recovery } = useAthlete();
  return recovery === "shared" || (own && recovery === "private");
}

/** So many days, of which the last is today. */
export function useRecoveryDays(count: number): UseQueryResult<ReplyOf<"GET /v1/athletes/{id}/recovery">> {
  const { params, today } = useAthlete();
  const query = { from: addDays(today, 1 - count), to: today };
  return useApi(
    "GET /v1/athletes/{id}/recovery",
    { params, query },
    { enabled: useSeesRecovery(), keepPrevious: true },
  );
}
