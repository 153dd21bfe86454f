import type { ReactNode } from "react";
import { repsLine } from "../../../src/vocabulary/reps-line.ts";
import type { ItemOf } from "../api/api.ts";
import { preferences } from "../preferences.ts";
import { Badge, COMPLIANCE, ComplianceBadge } from "./badges.tsx";

type Plan = Pick<ItemOf<"GET /v1/plans">, "status" | "link">;

/** How a plan went, in a few words: by its reps if it has any, and otherwise by its totals. */
export function PlanVerdict({ plan: { status, link }, quiet }: { plan: Plan; quiet?: boolean }): ReactNode {
  if (!link?.reps) return <ComplianceBadge status={status} quiet={quiet} />;
  return (
    <Badge tone={COMPLIANCE[status]} quiet={quiet}>
      <span style={{ whiteSpace: "normal" }}>{repsLine(link.reps, preferences().language)}</span>
    </Badge>
  );
}
