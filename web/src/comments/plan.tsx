import { Link, useParams } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { PlanRow } from "../activity/plan-row.tsx";
import { useApi } from "../api/queries.ts";
import { useMe } from "../api/session.ts";
import { useFormat } from "../format/use-format.ts";
import { Page, Panel, Rows } from "../ui/layout.tsx";
import type { Plan } from "../ui/plan-editor.tsx";
import { Loaded } from "../ui/states.tsx";
import { Comments } from "./conversation.tsx";

/** Where the inbox and a notification lead, for a plan that had no workout yet. */
export default function PlanPage(): ReactNode {
  const { t } = useTranslation("comments");
  const format = useFormat();
  const { id = "" } = useParams({ strict: false });
  const plan = useApi("GET /v1/plans/{id}", { params: { id } });
  return (
    <Page title={t("plan")} eyebrow={plan.isSuccess && format.day(plan.data.date, "long")} width="narrow">
      <Loaded query={plan}>
        {(found) => (
          <>
            <Summary plan={found} />
            <Comments on="plans" id={id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Summary({ plan }: { plan: Plan }): ReactNode {
  const { t } = useTranslation();
  const own = useMe().athleteId === plan.athleteId;
  const athlete = useApi("GET /v1/athletes/{id}", { params: { id: plan.athleteId } }, { enabled: !own }).data;
  return (
    <Panel>
      <Rows>
        <PlanRow plan={plan}>
          {athlete && !own && <Link to={`/athletes/${athlete.id}`}>{athlete.name}</Link>}{" "}
          {plan.link && <Link to={`/activities/${plan.link.activityId}`}>{t("plan.openActivity")}</Link>}
        </PlanRow>
      </Rows>
    </Panel>
  );
}
