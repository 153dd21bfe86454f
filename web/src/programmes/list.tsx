import { Anchor, Button, Group, NativeSelect, TextInput } from "@mantine/core";
import { IconPlus, IconStairsUp } from "@tabler/icons-react";
import { Link, useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useAll } from "../api/queries.ts";
import { choicesOf, useTeam } from "../coach/planner/team.tsx";
import { addDays, isDate, mondayOf, today } from "../format/days.ts";
import { useFormat } from "../format/use-format.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note, Page, Panel, Row, Rows } from "../ui/layout.tsx";
import { byName } from "../ui/names.ts";
import { SportIcon, sportColour } from "../ui/sport-icon.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { MOST_WEEKS } from "./layout.ts";
import { Bars, distancesOf } from "./volume.tsx";

export default function Programmes(): ReactNode {
  const { t } = useTranslation("programmes");
  const format = useFormat();
  const programmes = useAll("GET /v1/programmes");
  const [creating, setCreating] = useState(false);
  const create = (
    <Button leftSection={<IconPlus size={17} />} onClick={() => setCreating(true)}>
      {t("create.title")}
    </Button>
  );
  const none = (
    <Empty icon={IconStairsUp} title={t("none")}>
      {t("noneAdvice")}
    </Empty>
  );
  return (
    <Page title={t("title")} lead={t("lead")} actions={create}>
      <Panel>
        <Loaded query={programmes} empty={none}>
          {(items) => (
            <Rows>
              {items.toSorted(byName).map((programme) => {
                const { id, name, weeks } = programme;
                const sport = programme.mainSport ?? "other";
                const most = Math.max(...distancesOf(programme));
                const facts = [
                  t("length", { count: weeks.length }),
                  t("workouts", { count: weeks.reduce((sum, { count }) => sum + count, 0) }),
                  most > 0 ? t("upTo", { distance: format.distance(most, sport) }) : [],
                ];
                const title = (
                  <Anchor component={Link} to={`/programmes/${id}`} inherit>
                    {name}
                  </Anchor>
                );
                return (
                  <Row key={id} icon={<SportIcon sport={sport} />} title={title}>
                    <Note>{facts.flat().join(" · ")}</Note>
                    {programme.mainSport && <Bars values={weeks.map(({ load }) => load)} colour={sportColour(sport)} />}
                  </Row>
                );
              })}
            </Rows>
          )}
        </Loaded>
      </Panel>
      {creating && <NewProgramme onClose={() => setCreating(false)} />}
    </Page>
  );
}

function NewProgramme({ onClose }: { onClose(): void }): ReactNode {
  const { t } = useTranslation(["programmes", "ui"]);
  const format = useFormat();
  const navigate = useNavigate();
  const athletes = useTeam().data?.athletes ?? [];
  const spanOf = ({ from, weeks }: { from: string; weeks: string }): { from: string; to: string } => ({
    from: mondayOf(from),
    to: addDays(mondayOf(from), Number(weeks) * 7 - 1),
  });
  const form = useForm(
    { name: "", weeks: "12", athleteId: "", from: mondayOf(today()) },
    ({ name, athleteId, ...span }) =>
      athleteId
        ? api.call("POST /v1/programmes/from-calendar", { body: { name, athleteId, ...spanOf(span) } })
        : api.call("POST /v1/programmes", { body: { name, days: Number(span.weeks) * 7 } }),
    ({ id }) => navigate({ to: `/programmes/${id}` }),
  );
  const { values } = form;
  const span = isDate(values.from) ? spanOf(values) : null;
  return (
    <Dialog title={t("create.title")} onClose={onClose}>
      <Form form={form} submit={t("create.submit")} onCancel={onClose}>
        <TextInput
          label={t("ui:plan.name")}
          placeholder={t("create.example")}
          required
          maxLength={200}
          data-autofocus
          {...form.field("name")}
        />
        <Group grow align="flex-start">
          <NativeSelect
            label={t("create.weeks")}
            data={Array.from({ length: MOST_WEEKS }, (_, at) => String(at + 1))}
            {...form.field("weeks")}
          />
          <NativeSelect
            label={t("create.source")}
            data={[
              { value: "", label: t("create.empty") },
              { group: t("create.calendar"), items: choicesOf(athletes) },
            ]}
            {...form.field("athleteId")}
          />
        </Group>
        {values.athleteId && (
          <TextInput
            type="date"
            label={t("create.from")}
            description={span && t("create.takes", { dates: format.dayRange(span.from, span.to) })}
            required
            {...form.field("from")}
          />
        )}
      </Form>
    </Dialog>
  );
}
