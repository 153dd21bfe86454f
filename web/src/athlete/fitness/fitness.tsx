import { SegmentedControl } from "@mantine/core";
import { IconChartLine } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Efforts } from "../../activity/efforts.tsx";
import { useAll, useApi } from "../../api/queries.ts";
import { addDays } from "../../format/days.ts";
import { Credits } from "../../ui/credits.tsx";
import { Columns, Note, Panel } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { AthletePage, aboutAthlete, useAthlete } from "../athlete-page.tsx";
import { MissingDays } from "../sync/unknown-days.tsx";
import { FitnessChart } from "./chart.tsx";
import { Patterns } from "./patterns.tsx";
import { FormCard } from "./status.tsx";

const SPANS = { weeks: 42, months: 91, year: 365, years: 1095 };
const DAYS_AHEAD = 21;
type Span = keyof typeof SPANS;

export default aboutAthlete(function Fitness(): ReactNode {
  const { t } = useTranslation("athlete");
  const { params, today, pathTo } = useAthlete();
  const [span, setSpan] = useState<Span>("months");
  const query = { from: addDays(today, -SPANS[span]), to: addDays(today, DAYS_AHEAD) };
  const training = useApi("GET /v1/athletes/{id}/training", { params, query }, { keepPrevious: true });
  const day = training.data?.items.find(({ date }) => date === today);
  const spans = <Periods of={Object.keys(SPANS) as Span[]} value={span} onChange={setSpan} />;
  const none = (
    <Empty icon={IconChartLine} title={t("today.none")} action={<Link to={pathTo("import")}>{t("import.title")}</Link>}>
      {t("fitness.none")}
    </Empty>
  );
  return (
    <AthletePage title={t("tab.fitness")}>
      <MissingDays />
      <Panel title={t("fitness.title")} note={t("fitness.note")} actions={spans}>
        <Loaded query={training}>
          {({ items, attribution }) => (
            <>
              {items.some(({ fitness }) => fitness !== null) ? <FitnessChart days={items} today={today} /> : none}
              <Credits of={attribution} />
            </>
          )}
        </Loaded>
      </Panel>
      {day && (
        <Columns>
          <FormCard day={day} />
          <Patterns day={day} />
        </Columns>
      )}
      <BestEfforts />
    </AthletePage>
  );
});

function BestEfforts(): ReactNode {
  const { t } = useTranslation(["athlete", "activity"]);
  const { params, today } = useAthlete();
  const [span, setSpan] = useState<"months" | "year" | "ever">("ever");
  const query = span === "ever" ? {} : { from: addDays(today, -SPANS[span]) };
  const efforts = useAll("GET /v1/athletes/{id}/best-efforts", { params, query }, { keepPrevious: true });
  const spans = <Periods of={["months", "year", "ever"]} value={span} onChange={setSpan} />;
  return (
    <Panel title={t("activity:efforts.title")} actions={spans}>
      <Loaded query={efforts} empty={<Note>{t("fitness.noEfforts")}</Note>}>
        {(items) => <Efforts efforts={items} dated />}
      </Loaded>
    </Panel>
  );
}

function Periods<Period extends Span | "ever">({
  of: periods,
  value,
  onChange,
}: {
  of: Period[];
  value: Period;
  onChange(period: NoInfer<Period>): void;
}): ReactNode {
  const { t } = useTranslation("athlete");
  const nameOf = (period: Span | "ever"): string => t(`fitness.span.${period}`);
  const data = periods.map((period) => ({ value: period, label: nameOf(period) }));
  return <SegmentedControl size="xs" aria-label={t("fitness.period")} {...{ data, value, onChange }} />;
}
