import { NativeSelect, SegmentedControl } from "@mantine/core";
import { IconTrophy } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { curveKindOf, MEANINGFUL } from "../../../src/vocabulary/bests.ts";
import type { Sport } from "../../../src/vocabulary/sport.ts";
import { Efforts } from "../activity/efforts.tsx";
import { useAll, useApi } from "../api/queries.ts";
import { AthletePage, aboutAthlete, useAthlete } from "../athlete/athlete-page.tsx";
import { useFormat } from "../format/use-format.ts";
import { Credits } from "../ui/credits.tsx";
import type { Effort } from "../ui/effort-name.ts";
import { Columns, Note, Panel } from "../ui/layout.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { CurveChart, CurveTable } from "./curve.tsx";
import { DateFields } from "./date-fields.tsx";
import { type Dates, datesOfRival, datesOfSpan, RIVALS, SPANS } from "./periods.ts";
import css from "./results.module.css";
import { useView } from "./view.ts";

export default aboutAthlete(function Bests(): ReactNode {
  const { t } = useTranslation(["results", "athlete"]);
  const records = useAll("GET /v1/athletes/{id}/best-efforts", { params: useAthlete().params });
  return (
    <AthletePage title={t("athlete:tab.bests")}>
      <Loaded query={records}>
        {(items) =>
          items[0] ? (
            <Curves records={items} first={items[0].sport} />
          ) : (
            <Panel>
              <Empty icon={IconTrophy} title={t("bests.none")}>
                {t("bests.noneNote")}
              </Empty>
            </Panel>
          )
        }
      </Loaded>
    </AthletePage>
  );
});

const isInOrder = ({ from, to }: Dates): boolean => !from || !to || from <= to;

function Curves({ records, first }: { records: Effort[]; first: Sport }): ReactNode {
  const { t } = useTranslation(["results", "ui", "activity"]);
  const format = useFormat();
  const { params, today } = useAthlete();
  const view = useView();
  const sports = [...new Set(records.map(({ sport }) => sport))];
  const sport = view.oneOf("sport", sports) ?? first;
  const ofSport = (efforts: Effort[]): Effort[] => efforts.filter((effort) => effort.sport === sport);
  const recorded = ofSport(records).map(curveKindOf);
  const kinds = MEANINGFUL[sport]?.filter((kind) => recorded.includes(kind)) ?? [];
  const kind = view.oneOf("kind", kinds) ?? kinds[0] ?? "heartRate";

  const span = view.oneOf("span", SPANS) ?? "weeks";
  const rival = view.oneOf("against", RIVALS) ?? "before";
  const own = datesOfSpan(span, today, { from: view.date("from"), to: view.date("to") });
  const other = datesOfRival(rival, own, today, { from: view.date("againstFrom"), to: view.date("againstTo") });
  const valid = isInOrder(own);
  const comparing = valid && other !== null && isInOrder(other);
  const curve = useApi("GET /v1/athletes/{id}/curves", { params, query: { sport, kind, ...own } }, { enabled: valid });
  const against = useApi(
    "GET /v1/athletes/{id}/curves",
    { params, query: { sport, kind, ...other } },
    { enabled: comparing },
  );
  const efforts = useAll("GET /v1/athletes/{id}/best-efforts", { params, query: own }, { enabled: valid });

  function nameOf({ from, to = today }: Dates): string {
    if (from) return format.dayRange(from, to < from ? from : to);
    return to === today ? t("bests.span.ever") : t("bests.until", { date: format.day(to, "dated") });
  }
  const curves = [
    { name: nameOf(own), points: curve.data?.items },
    ...(comparing ? [{ name: nameOf(other), points: against.data?.items }] : []),
  ];
  const measureName = (of: typeof kind): string => t(`activity:measure.${of === "speed" ? "pace" : of}`);
  const kindChoice = kinds.length > 1 && (
    <SegmentedControl
      size="xs"
      aria-label={t("measure")}
      value={kind}
      data={kinds.map((value) => ({ value, label: measureName(value) }))}
      onChange={(value) => view.change({ kind: value })}
    />
  );
  const choice = (name: string, label: string, value: string, data: { value: string; label: string }[]): ReactNode => (
    <NativeSelect
      {...{ label, value, data }}
      onChange={({ currentTarget }) => view.change({ [name]: currentTarget.value })}
    />
  );
  return (
    <>
      {curve.data?.catchingUp && <Notice>{t("catchingUp")}</Notice>}
      <Panel>
        <div className={css.fields}>
          {choice(
            "sport",
            t("ui:plan.sport"),
            sport,
            sports.map((value) => ({ value, label: t(`ui:sport.${value}`) })),
          )}
          {choice(
            "span",
            t("period"),
            span,
            SPANS.map((value) => ({ value, label: t(`bests.span.${value}`) })),
          )}
          {span === "custom" && <DateFields names={["from", "to"]} />}
          {choice(
            "against",
            t("bests.against"),
            rival,
            RIVALS.map((value) => ({ value, label: t(`bests.rival.${value}`) })),
          )}
          {rival === "custom" && <DateFields names={["againstFrom", "againstTo"]} />}
        </div>
      </Panel>
      {valid && (
        <>
          <Panel title={t(`bests.curve.${kind}`)} note={t("bests.curveNote")} actions={kindChoice}>
            <Loaded query={comparing && against.error ? against : curve}>
              {({ attribution }) =>
                curves.some(({ points }) => points?.length) ? (
                  <>
                    <CurveChart {...{ sport, kind, curves }} />
                    <Credits of={attribution} />
                  </>
                ) : (
                  <Note>{t("bests.noneThen")}</Note>
                )
              }
            </Loaded>
          </Panel>
          <Columns>
            <Panel title={t("bests.points")} note={t("bests.false")}>
              <CurveTable {...{ sport, kind, curves }} />
            </Panel>
            <Panel title={t("activity:efforts.title")} note={nameOf(own)}>
              <Loaded query={efforts}>
                {(items) =>
                  ofSport(items).length > 0 ? (
                    <Efforts efforts={ofSport(items)} dated />
                  ) : (
                    <Note>{t("bests.noneThen")}</Note>
                  )
                }
              </Loaded>
            </Panel>
          </Columns>
        </>
      )}
    </>
  );
}
