import { SegmentedControl } from "@mantine/core";
import { IconChartLine } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../../api/queries.ts";
import { addDays } from "../../format/days.ts";
import { useRecoveryDays } from "../../recovery/days.ts";
import { Credits } from "../../ui/credits.tsx";
import { Columns, Panel } from "../../ui/layout.tsx";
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
  const nights = useRecoveryDays(SPANS[span] + 1).data?.items;
  const day = training.data?.items.find(({ date }) => date === today);
  const data = (Object.keys(SPANS) as Span[]).map((value) => ({ value, label: t(`fitness.span.${value}`) }));
  const spans = (
    <SegmentedControl size="xs" aria-label={t("fitness.period")} data={data} value={span} onChange={setSpan} />
  );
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
              {items.some(({ fitness }) => fitness !== null) ? (
                <FitnessChart days={items} nights={nights} today={today} />
              ) : (
                none
              )}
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
    </AthletePage>
  );
});
