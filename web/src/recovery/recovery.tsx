import { Button, SegmentedControl, Stack } from "@mantine/core";
import { IconLock, IconMoon } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { AthletePage, aboutAthlete, useAthlete } from "../athlete/athlete-page.tsx";
import { Columns, Figure, Figures, Note, Panel } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { ByHand } from "./by-hand.tsx";
import { CheckIns } from "./check-ins.tsx";
import { RecoverySharing, TurnOn } from "./consent.tsx";
import { type RecoveryDay, useRecoveryDays, useSeesRecovery } from "./days.ts";
import { NightsChart, NightsTable } from "./nights.tsx";
import { Reminder } from "./reminder.tsx";
import { Sources } from "./sources.tsx";
import { SIGNALS, type Signal, WeekBadge, weekOf } from "./weeks.tsx";
import { useWords } from "./words.ts";

const SPANS = { month: 28, months: 91, year: 365 };
type Span = keyof typeof SPANS;

export default aboutAthlete(function Recovery(): ReactNode {
  const { t } = useTranslation("recovery");
  const { own, name } = useAthlete();
  if (useSeesRecovery()) return <Overview />;
  return (
    <AthletePage title={t("title")} width="narrow">
      {own ? (
        <TurnOn />
      ) : (
        <Panel>
          <Empty icon={IconLock} title={t("consent.notShared", { name })}>
            {t("consent.notSharedNote")}
          </Empty>
        </Panel>
      )}
    </AthletePage>
  );
});

function Overview(): ReactNode {
  const { t } = useTranslation(["recovery", "activity"]);
  const { own, today } = useAthlete();
  const [span, setSpan] = useState<Span>("month");
  const [entering, setEntering] = useState<string | null>(null);
  const days = useRecoveryDays(SPANS[span]);
  const latest = days.data?.items.at(-1);
  const actions = own && (
    <>
      <Button variant="default" onClick={() => setEntering(today)}>
        {t("byHand.add")}
      </Button>
      <Button component={Link} to="/check-in">
        {t(latest?.checkIn ? "checkIn.change" : "checkIn.start")}
      </Button>
    </>
  );
  const spans = (
    <SegmentedControl
      size="xs"
      aria-label={t("nights.period")}
      data={(Object.keys(SPANS) as Span[]).map((value) => ({ value, label: t(`nights.span.${value}`) }))}
      value={span}
      onChange={setSpan}
    />
  );
  return (
    <AthletePage title={t("title")} actions={actions}>
      <Loaded query={days}>
        {({ items }) => {
          const hasNights = items.some(({ readings }) => readings.length > 0);
          return (
            <Columns shares={[3, 2]}>
              <Stack gap="var(--gap)">
                {latest && hasNights && <ThisWeek day={latest} />}
                <Panel title={t("nights.title")} note={t("nights.note")} actions={spans}>
                  {hasNights ? (
                    <NightsChart key={items.length} days={items} />
                  ) : (
                    <Empty icon={IconMoon} title={t("nights.none")}>
                      {t("nights.noneNote")}
                    </Empty>
                  )}
                </Panel>
                <CheckIns days={items} />
              </Stack>
              <Stack gap="var(--gap)">
                {hasNights && (
                  <Panel title={t("nights.table")}>
                    <NightsTable days={items} {...(own && { onEdit: setEntering })} />
                  </Panel>
                )}
                <Sources />
                {own && <Reminder />}
                {own && <RecoverySharing />}
              </Stack>
            </Columns>
          );
        }}
      </Loaded>
      {entering && <ByHand date={entering} onClose={() => setEntering(null)} />}
    </AthletePage>
  );
}

function ThisWeek({ day }: { day: RecoveryDay }): ReactNode {
  const { t, value, source } = useWords();
  const { sleep } = day.sources;
  return (
    <Panel title={t("week.title")} note={t("week.note")}>
      <Figures>
        {SIGNALS.map((signal) => (
          <WeekFigure key={signal} day={day} signal={signal} />
        ))}
        <Figure
          label={t("week.lastNight")}
          value={value("sleep", day.sleepS)}
          note={sleep ? source(sleep.source) : t("week.noNight")}
        />
      </Figures>
    </Panel>
  );
}

function WeekFigure({ day, signal }: { day: RecoveryDay; signal: Signal }): ReactNode {
  const { t, value, range, source } = useWords();
  const week = weekOf(day, signal);
  const { low, high, baseline, baselineNights: nights } = week;
  const note = (
    <>
      <WeekBadge signal={signal} week={week} />
      {low && high && <Note>{t("week.normal", { range: range(signal, low, high) })}</Note>}
      {week.state === "unknown" && (
        <Note>{week.week === null ? t("week.needsWeek") : t("week.needsBaseline", { nights })}</Note>
      )}
      {baseline && <Note>{source(baseline.source) + (baseline.measure === "hrvSdnnMs" ? " (SDNN)" : "")}</Note>}
    </>
  );
  return <Figure label={t(`week.${signal}`)} value={value(signal, week.week)} note={note} />;
}
