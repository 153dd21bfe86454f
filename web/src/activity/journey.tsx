import { Group } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf } from "../api/api.ts";
import { usePages } from "../api/queries.ts";
import { useFormat } from "../format/use-format.ts";
import { Badge } from "../ui/badges.tsx";
import { Note, Panel, Row, Rows } from "../ui/layout.tsx";
import { Loaded, More } from "../ui/states.tsx";
import { type Tone, toneStyle } from "../ui/tone.ts";
import css from "./activity.module.css";
import { causeSentence } from "./causes.ts";
import { sourceName } from "./measures.ts";
import { Particulars } from "./particulars.tsx";
import { STOPS, timeSince } from "./stops.ts";

export type Journey = ItemOf<"GET /v1/activities/{id}/journeys">;

const TONES: Record<Journey["state"], Tone> = {
  queued: "info",
  retrying: "warn",
  waiting: "info",
  dead: "bad",
  dropped: "neutral",
  stored: "good",
  summaryOnly: "warn",
  duplicate: "neutral",
  deleted: "neutral",
};

export function Journeys({ activityId }: { activityId: string }): ReactNode {
  const { t } = useTranslation("activity");
  const journeys = usePages("GET /v1/activities/{id}/journeys", { params: { id: activityId }, query: { limit: 5 } });
  return (
    <Panel title={t("journey.title")}>
      <Loaded query={journeys} empty={<Note>{t("journey.none")}</Note>}>
        {(items) => (
          <Rows>
            {items.map((journey) => (
              <JourneyRow key={journey.id} journey={journey} open={journey === items[0]} />
            ))}
          </Rows>
        )}
      </Loaded>
      <More of={journeys} />
    </Panel>
  );
}

/** An item of `<Rows>`: what became of one notice in a sentence, and stop by stop. */
export function JourneyRow({
  journey,
  open,
  isPaused,
  children,
}: {
  journey: Journey;
  open?: boolean;
  /** Its connection is paused, and has a next try of its own. */
  isPaused?: boolean;
  children?: ReactNode;
}): ReactNode {
  const { t } = useTranslation("activity");
  const format = useFormat();
  const { state, source, receivedAt, resumesAt, attempts } = journey;
  const stops = attempts.flatMap(({ steps, outcome, endedAt }) => [
    ...steps.flatMap(({ name, at }) =>
      STOPS.filter((step) => step === name).map((step) => ({
        at,
        text: t(`journey.step.${step}`),
        tone: "good" as Tone,
      })),
    ),
    ...(outcome === "done" ? [] : [{ at: endedAt, text: t(`journey.outcome.${outcome}`), tone: "warn" as Tone }]),
  ]);

  const since = (at: string): string => timeSince(receivedAt, at, format);

  return (
    <Row
      title={
        <Group gap="xs">
          {sourceName(source)} · {format.moment(receivedAt)}
          <Badge tone={TONES[state]}>{t(`journey.state.${state}`)}</Badge>
        </Group>
      }
    >
      <p className={css.prose}>
        {journey.causeCode && `${causeSentence(journey.causeCode)} `}
        {t(`journey.meaning.${state}`)}{" "}
        {resumesAt && !isPaused && state !== "queued" && t("journey.resumes", { when: format.moment(resumesAt) })}{" "}
        {children}
      </p>
      <details className={css.particulars} open={open}>
        <summary>{t("journey.timeline")}</summary>
        <ol className={css.timeline}>
          {[{ at: receivedAt, text: t("journey.step.received"), tone: "good" as Tone }, ...stops].map((stop, index) => (
            <li key={index} style={toneStyle(stop.tone)}>
              {stop.text} <time dateTime={stop.at}>{index > 0 && since(stop.at)}</time>
            </li>
          ))}
        </ol>
      </details>
      <Particulars
        lines={[journey.cause, ...attempts.map(({ outcome, note }) => (outcome === "done" ? null : note))]}
      />
    </Row>
  );
}
