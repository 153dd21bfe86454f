import { Button, Stack } from "@mantine/core";
import { IconFlag } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { useAll, useApi } from "../../api/queries.ts";
import { addDays } from "../../format/days.ts";
import { useFormat } from "../../format/use-format.ts";
import type { Opening, Race } from "../../season/entries.ts";
import { RaceEditor } from "../../season/lazy-editors.tsx";
import { Credits } from "../../ui/credits.tsx";
import { Columns, Note, Panel, Row, Rows } from "../../ui/layout.tsx";
import { SportIcon } from "../../ui/sport-icon.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { AthletePage, aboutAthlete, useAthlete } from "../athlete-page.tsx";
import { FitnessChart, type TrackName } from "../fitness/chart.tsx";
import { Goal, isPlannedFor, Outlook, RaceFacts, Result, type SeasonRace } from "./outlook.tsx";

const TRACKS: TrackName[] = ["fitness", "load", "form"];

export default aboutAthlete(function Races(): ReactNode {
  const { t } = useTranslation(["season", "ui"]);
  const { id, params, today } = useAthlete();
  const season = useAll("GET /v1/athletes/{id}/season", { params });
  const [editing, setEditing] = useState<Race | Opening>();
  const add = <Button onClick={() => setEditing({ athleteIds: [id], date: today })}>{t("race.add")}</Button>;
  const edit = (race: Race): ReactNode => (
    <Button variant="default" size="compact-sm" onClick={() => setEditing(race)}>
      {t("ui:action.edit")}
    </Button>
  );
  const ahead = season.data?.filter(({ date }) => date >= today) ?? [];
  const past = season.data?.filter(({ date }) => date < today).reverse() ?? [];
  const aim = ahead.find((race) => race.priority === "A" && isPlannedFor(race)) ?? ahead[0];
  return (
    <AthletePage title={t("race.title")} actions={add}>
      <Loaded query={season}>
        {() => (
          <>
            {aim ? (
              <Columns shares={[2, 3]}>
                <Stack gap="var(--gap)">
                  {ahead.map((race) => (
                    <Panel key={race.id} title={race.name} note={<RaceFacts race={race} />} actions={edit(race)}>
                      <Outlook race={race} />
                    </Panel>
                  ))}
                </Stack>
                <Road race={aim} />
              </Columns>
            ) : (
              <Panel>
                <Empty icon={IconFlag} title={t("race.none")}>
                  {t("race.noneNote")}
                </Empty>
              </Panel>
            )}
            {past.length > 0 && (
              <Panel title={t("race.past")}>
                <Rows>
                  {past.map((race) => (
                    <Past key={race.id} race={race} actions={edit(race)} />
                  ))}
                </Rows>
              </Panel>
            )}
            <Attribution />
          </>
        )}
      </Loaded>
      {editing && <RaceEditor target={editing} onClose={() => setEditing(undefined)} />}
    </AthletePage>
  );
});

/** That of the earliest race covers every day since. */
function Attribution(): ReactNode {
  const { params } = useAthlete();
  const season = useApi("GET /v1/athletes/{id}/season", { params, query: { limit: 1 } });
  return <Credits of={season.data?.attribution ?? []} />;
}

function Road({ race }: { race: SeasonRace }): ReactNode {
  const { t } = useTranslation("season");
  const { params, today } = useAthlete();
  const query = { from: addDays(today, -42), to: race.date };
  const days = useApi("GET /v1/athletes/{id}/training", { params, query }).data?.items;
  return (
    days?.some(({ fitness }) => fitness !== null) && (
      <Panel title={t("race.road", { name: race.name })} note={t("race.roadNote")}>
        <FitnessChart days={days} today={today} of={TRACKS} />
      </Panel>
    )
  );
}

function Past({ race, actions }: { race: SeasonRace; actions: ReactNode }): ReactNode {
  const { t } = useTranslation("season");
  const format = useFormat();
  const { eve, result } = race;
  return (
    <Row icon={<SportIcon sport={race.sport} />} title={race.name} actions={actions}>
      <Note>
        <RaceFacts race={race} />
      </Note>
      {result ? <Result race={race} /> : <Note>{t("race.noResult")}</Note>}
      <Goal race={race} />
      {eve?.fitness != null && result && (
        <Note>{t("race.started", { fitness: format.number(eve.fitness), form: format.signed(eve.form) })}</Note>
      )}
    </Row>
  );
}
