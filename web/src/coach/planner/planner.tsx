import { ActionIcon, Button, Group } from "@mantine/core";
import { IconArrowsMoveHorizontal, IconChevronLeft, IconChevronRight, IconCopy, IconPlus } from "@tabler/icons-react";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { addDays, isDate, mondayOf, today } from "../../format/days.ts";
import { useFormat } from "../../format/use-format.ts";
import { AdjustBlock } from "../../programmes/bulk/block.tsx";
import { RecentChanges } from "../../programmes/bulk/recent.tsx";
import { DateJump } from "../../ui/date-jump.tsx";
import { Page } from "../../ui/layout.tsx";
import { PlanEditor, type PlanTarget } from "../../ui/plan-editor.tsx";
import { Loaded, Notice } from "../../ui/states.tsx";
import { Library } from "../library/library.tsx";
import { usePlacing } from "../library/placing.ts";
import { LibraryToggle } from "../library/toggle.tsx";
import { NoAthletes } from "../no-athletes.tsx";
import { Board, WEEKS_FOR_ONE } from "./board.tsx";
import { CopyWeek } from "./copy-week.tsx";
import { Projection } from "./projection.tsx";
import { athletesIn, type Team, useTeam, WhoSelect } from "./team.tsx";

export default function PlannerPage(): ReactNode {
  const { t } = useTranslation("coach");
  const team = useTeam();
  if (team.data?.athletes.length) return <Planner team={team.data} />;
  return (
    <Page title={t("planner.title")} width="full">
      <Loaded query={team}>{() => <NoAthletes />}</Loaded>
    </Page>
  );
}

function Planner({ team }: { team: Team }): ReactNode {
  const { t } = useTranslation(["coach", "steps", "programmes"]);
  const format = useFormat();
  const [editing, setEditing] = useState<PlanTarget | null>(null);
  const [copying, setCopying] = useState(false);
  const [adjusting, setAdjusting] = useState(false);
  const [browsing, setBrowsing] = useState(false);
  const placing = usePlacing();

  const view = useSearch({ strict: false });
  const navigate = useNavigate();
  const show = (to: { who?: string; week?: string }): unknown =>
    navigate({ to: "/planner", search: { ...view, ...to }, resetScroll: false });
  const who = String(view.who ?? "");
  const monday = mondayOf(isDate(view.week) ? view.week : today());
  const athletes = athletesIn(team, who);
  const alone = athletes.find(({ id }) => id === who);
  const last = addDays(monday, (alone ? WEEKS_FOR_ONE : 1) * 7 - 1);
  const date = today() >= monday && today() <= last ? today() : monday;

  const actions = (
    <>
      <LibraryToggle open={browsing} picking={placing} onChange={setBrowsing} />
      <Button variant="default" leftSection={<IconCopy size={17} />} onClick={() => setCopying(true)}>
        {t("copy.title")}
      </Button>
      <Button
        variant="default"
        leftSection={<IconArrowsMoveHorizontal size={17} />}
        disabled={athletes.length === 0}
        onClick={() => setAdjusting(true)}
      >
        {t("programmes:block.title")}
      </Button>
      <Button
        leftSection={<IconPlus size={17} />}
        disabled={athletes.length === 0}
        onClick={() => setEditing({ athleteIds: athletes.map(({ id }) => id), date })}
      >
        {t("planner.create")}
      </Button>
    </>
  );
  return (
    <Page title={t("planner.title")} eyebrow={format.dayRange(monday, last)} actions={actions} width="full">
      <Group gap="xs">
        <WhoSelect
          team={team}
          aria-label={t("planner.who")}
          value={who}
          onChange={(event) => show({ who: event.currentTarget.value })}
          w={240}
          mr="auto"
        />
        <Group gap="xs" wrap="nowrap">
          <ActionIcon
            variant="default"
            size={36}
            aria-label={t("planner.earlier")}
            onClick={() => show({ week: addDays(monday, -7) })}
          >
            <IconChevronLeft size={18} />
          </ActionIcon>
          <Button variant="default" px="sm" flex="none" onClick={() => show({ week: undefined })}>
            {t("planner.thisWeek")}
          </Button>
          <ActionIcon
            variant="default"
            size={36}
            aria-label={t("planner.later")}
            onClick={() => show({ week: addDays(monday, 7) })}
          >
            <IconChevronRight size={18} />
          </ActionIcon>
        </Group>
        <DateJump date={monday} onJump={(week) => show({ week })} />
      </Group>
      {alone && <Projection athleteId={alone.id} from={addDays(monday, -28)} to={last} />}
      {browsing && <Library picking={placing} />}
      <Board
        placing={placing}
        key={who}
        athletes={athletes}
        alone={alone}
        monday={monday}
        onEdit={setEditing}
        onShow={(week) => show({ week })}
      />
      <RecentChanges of={{ athleteId: alone?.id }} athletes={team.athletes} />
      {adjusting && <AdjustBlock athletes={athletes} from={date} onClose={() => setAdjusting(false)} />}
      {editing && (
        <PlanEditor target={editing} onClose={() => setEditing(null)}>
          <Recipients team={team} ids={"id" in editing ? [editing.athleteId] : editing.athleteIds} />
        </PlanEditor>
      )}
      {copying && <CopyWeek team={team} who={who} monday={monday} onClose={() => setCopying(false)} />}
    </Page>
  );
}

function Recipients({ team, ids }: { team: Team; ids: string[] }): ReactNode {
  const { t } = useTranslation("coach");
  const name = team.athletes.find(({ id }) => id === ids[0])?.name ?? "";
  return <Notice>{t("planner.for", { count: ids.length, name })}</Notice>;
}
