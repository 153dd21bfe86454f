import { Button, Group } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useAction, useAll } from "../api/queries.ts";
import { addDays } from "../format/days.ts";
import { useFormat } from "../format/use-format.ts";
import { type Activity, Attribution } from "../ui/activity-row.tsx";
import { Badge } from "../ui/badges.tsx";
import { Note, Panel, Row, Rows } from "../ui/layout.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { warningSentences } from "./causes.ts";
import { Choose } from "./choose.tsx";
import { sourceName } from "./measures.ts";
import { Particulars } from "./particulars.tsx";

const SMALL = { variant: "default", size: "compact-sm" };

export function Recordings({ activity }: { activity: Activity }): ReactNode {
  const { t } = useTranslation("activity");
  const [joining, setJoining] = useState(false);
  const join = !activity.deleted && (
    <Button variant="light" size="compact-sm" onClick={() => setJoining(true)}>
      {t("recordings.join")}
    </Button>
  );
  return (
    <Panel title={t("recordings.title")} note={activity.recordings.length > 1 && t("recordings.note")} actions={join}>
      <Rows>
        {activity.recordings.map((recording) => (
          <Recording key={recording.id} activity={activity} recording={recording} />
        ))}
      </Rows>
      {joining && <Join activity={activity} onClose={() => setJoining(false)} />}
    </Panel>
  );
}

function Recording({
  activity,
  recording,
}: {
  activity: Activity;
  recording: Activity["recordings"][number];
}): ReactNode {
  const { t } = useTranslation("activity");
  const format = useFormat();
  const { id, counts, picked, originals, distanceM } = recording;
  const params = { id: activity.id };
  const several = activity.recordings.length > 1;
  const pick = useAction(
    () => api.call("POST /v1/activities/{id}/pick", { params, body: { recordingId: picked ? null : id } }),
    { onError: toastError },
  );
  const split = useAction(() => api.call("POST /v1/activities/{id}/split", { params, body: { recordingIds: [id] } }), {
    onDone: () => toast(t("recordings.splitDone")),
    onError: toastError,
  });
  const facts = [
    format.localTime(recording.startTime, activity.utcOffsetS),
    format.clock(recording.activeS),
    distanceM && format.distance(distanceM, activity.sport),
    recording.format?.toUpperCase(),
    !recording.attribution?.text.includes(recording.device ?? "") && recording.device,
  ];
  const standing = picked ? "picked" : counts ? "counts" : "spare";
  return (
    <Row
      title={
        <Group gap="xs">
          {sourceName(recording.source)}
          {several && <Badge tone={counts ? "good" : "neutral"}>{t(`recordings.${standing}`)}</Badge>}
          {recording.damaged && <Badge tone="warn">{t("recordings.damaged")}</Badge>}
        </Group>
      }
    >
      <Note>
        {facts.filter(Boolean).join(" · ")}
        <Attribution recordings={[recording]} />
      </Note>
      {recording.damaged && <Note>{t("recordings.damagedNote")}</Note>}
      {recording.fileMissing && <Note>{t("recordings.fileMissing")}</Note>}
      {warningSentences(recording.warnings).map((sentence) => (
        <Note key={sentence}>{sentence}</Note>
      ))}
      <Particulars lines={[recording.fileMissing, ...recording.warnings]} />
      <Group gap="xs" mt="xs">
        {originals.map(({ sha256 }, file) => (
          <Button
            key={sha256}
            component="a"
            href={api.url("GET /v1/activities/{id}/original", { params, query: { recordingId: id, file } })}
            download
            leftSection={<IconDownload size={15} />}
            {...SMALL}
          >
            {t("recordings.original")} {originals.length > 1 && file + 1}
          </Button>
        ))}
        {several && (picked || !counts) && (
          <Button {...SMALL} loading={pick.isPending} onClick={() => pick.mutate()}>
            {t(picked ? "recordings.unpick" : "recordings.pick")}
          </Button>
        )}
        {several && (
          <Button {...SMALL} loading={split.isPending} onClick={() => split.mutate()}>
            {t("recordings.split")}
          </Button>
        )}
      </Group>
    </Row>
  );
}

function Join({ activity, onClose }: { activity: Activity; onClose(): void }): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const format = useFormat();
  const navigate = useNavigate();
  const query = { from: addDays(activity.localDate, -1), to: addDays(activity.localDate, 1) };
  const near = useAll("GET /v1/athletes/{id}/activities", { params: { id: activity.athleteId }, query });

  async function join(activityId: string): Promise<void> {
    const joined = await api.call("POST /v1/activities/{id}/join", {
      params: { id: activity.id },
      body: { activityId },
    });
    // The older id stays, which may be the other's.
    await navigate({ to: `/activities/${joined.id}`, replace: true, resetScroll: false });
  }

  return (
    <Choose
      title={t("recordings.join")}
      note={t("recordings.joinNote")}
      none={t("recordings.noneNear")}
      action={t("recordings.joinAction")}
      query={{ ...near, data: near.data?.filter(({ id }) => id !== activity.id) }}
      describe={({ name, sport, localDate, startTime, utcOffsetS, activeS }) => ({
        label: name ?? t(`ui:sport.${sport}`),
        description: [format.day(localDate), format.localTime(startTime, utcOffsetS), format.duration(activeS)].join(
          " · ",
        ),
      })}
      onChoose={join}
      onClose={onClose}
    />
  );
}
