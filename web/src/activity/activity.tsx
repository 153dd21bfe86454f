import { Button } from "@mantine/core";
import { IconPencil } from "@tabler/icons-react";
import { Link, Navigate, useParams } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, problemOf } from "../api/api.ts";
import { useAction, useAll, useApi } from "../api/queries.ts";
import { useMe } from "../api/session.ts";
import { Comments } from "../comments/conversation.tsx";
import { useFormat } from "../format/use-format.ts";
import { type Activity, Attribution } from "../ui/activity-row.tsx";
import { Columns, Page, Panel } from "../ui/layout.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";
import css from "./activity.module.css";
import { ActivityEditor } from "./editor.tsx";
import { Effort, Feel } from "./effort.tsx";
import { Inferred } from "./inferred.tsx";
import { LegChoice, LegDetail } from "./leg.tsx";
import { LoadWorking } from "./load.tsx";
import { sourceName } from "./measures.ts";
import { NewBests, OwnEfforts } from "./own-efforts.tsx";
import { LinkedPlans } from "./plans.tsx";
import { Provenance } from "./provenance.tsx";
import { RestoreButton } from "./restore.tsx";
import { Totals } from "./totals.tsx";
import { Verdict } from "./verdict.tsx";
import { Zones } from "./zones.tsx";

export default function ActivityPage(): ReactNode {
  const { t } = useTranslation();
  const { id = "" } = useParams({ strict: false });
  const activity = useApi("GET /v1/activities/{id}", { params: { id } });
  const problem = problemOf(activity.error);
  if (problem?.rule === "merged") return <Navigate to={`/activities/${problem.params.activityId}`} replace />;
  const loaded = <Loaded query={activity}>{(found) => <Shown activity={found} />}</Loaded>;
  return activity.error && !activity.data ? <Page title={t("sport.other")}>{loaded}</Page> : loaded;
}

function Shown({ activity }: { activity: Activity }): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const format = useFormat();
  const { id, athleteId, legs, deleted } = activity;
  const params = { id };
  const own = useMe().athleteId === athleteId;
  const athlete = useApi("GET /v1/athletes/{id}", { params: { id: athleteId } }, { enabled: !own });
  const efforts = useAll("GET /v1/activities/{id}/best-efforts", { params }).data ?? [];
  const [editing, setEditing] = useState(false);
  const [chosen, setChosen] = useState(0);
  const remove = useAction(() => api.call("DELETE /v1/activities/{id}", { params }), { onError: toastError });
  // A split can leave fewer legs than there were.
  const index = Math.min(chosen, legs.length - 1);
  const leg = legs[index];
  const sources = [...new Set(activity.recordings.map(({ source }) => sourceName(source)))];
  const legParams = { id, leg: String(index) };

  const actions = (
    <>
      <Button variant="default" leftSection={<IconPencil size={16} />} onClick={() => setEditing(true)}>
        {t("ui:action.edit")}
      </Button>
      <Button
        variant="default"
        renderRoot={(props) => (
          <Link
            {...props}
            to={own ? "/workouts" : `/athletes/${athleteId}/workouts`}
            search={{ sport: activity.sport, chosen: id }}
          />
        )}
      >
        {t("compare")}
      </Button>
      <Button variant="subtle" color="red" loading={remove.isPending} onClick={() => remove.mutate()}>
        {t("ui:action.delete")}
      </Button>
    </>
  );
  const analysis = (
    <>
      <Zones params={legParams} />
      <OwnEfforts {...{ activity, efforts }} />
    </>
  );
  return (
    <Page
      title={activity.name ?? t(`ui:sport.${activity.sport}`)}
      eyebrow={`${format.day(activity.localDate, "dated")} · ${format.localTime(activity.startTime, activity.utcOffsetS)}`}
      lead={
        <>
          {athlete.data && !own && (
            <>
              <Link to={`/athletes/${athleteId}`}>{athlete.data.name}</Link>
              {" · "}
            </>
          )}
          {activity.name ? t(`ui:sport.${activity.sport}`) : sources.join(" · ")}
          {activity.kind && ` · ${t(`ui:kind.${activity.kind}`)}`}
          {legs.every(({ indoor }) => indoor) && ` · ${t("field.indoor")}`}
          <Attribution recordings={activity.recordings} />
        </>
      }
      actions={deleted ? <RestoreButton id={id} /> : actions}
    >
      {deleted && <Notice tone="warn">{t("deleted")}</Notice>}
      <NewBests {...{ activity, efforts }} />
      <Inferred activity={activity} onChange={() => setEditing(true)} />
      {legs.length > 1 && <LegChoice legs={legs} chosen={index} onChoose={setChosen} />}
      <Columns shares={[3, 2]}>
        {!deleted && (
          <LinkedPlans activity={activity}>{leg && <Verdict params={legParams} sport={leg.sport} />}</LinkedPlans>
        )}
        <Comments on="activities" id={id} />
      </Columns>
      {activity.description && <p className={css.description}>{activity.description}</p>}
      <Totals activity={activity} />
      {leg && (
        <LegDetail key={`${index} ${leg.recordingId}`} leg={leg} params={legParams} main={analysis}>
          {!deleted && (
            <Panel title={t("effort.title")} note={t("effort.note")}>
              <Effort activity={activity} />
              <Feel activity={activity} />
            </Panel>
          )}
          <LoadWorking leg={leg} thresholdsAt={own ? "/thresholds" : `/athletes/${athleteId}/thresholds`} />
        </LegDetail>
      )}
      <Provenance activity={activity} />
      {editing && <ActivityEditor target={activity} onClose={() => setEditing(false)} />}
    </Page>
  );
}
