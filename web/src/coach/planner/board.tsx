import { Center, Pagination } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { addDays, daysFrom, today } from "../../format/days.ts";
import { useFormat } from "../../format/use-format.ts";
import { AddForAll } from "../../season/add-for-all.tsx";
import { Note, Panel } from "../../ui/layout.tsx";
import type { Plan, PlanTarget } from "../../ui/plan-editor.tsx";
import { Empty } from "../../ui/states.tsx";
import { type Placing, takesWorkouts } from "../library/placing.ts";
import css from "./board.module.css";
import { AddPlan, type Handling, Lane } from "./lane.tsx";
import { useMoves } from "./moves.ts";
import type { Athlete } from "./team.tsx";

export const WEEKS_FOR_ONE = 4;
/** Each lane reads its athlete's plans and projection. */
const LANES = 12;

interface BoardProps {
  athletes: Athlete[];
  /** One athlete gets a lane for each of several weeks. A team gets a lane each, for one week. */
  alone: Athlete | undefined;
  monday: string;
  placing: Placing;
  onEdit(target: PlanTarget): void;
  onShow(date: string): void;
}

export function Board({ athletes, alone, monday, placing, onEdit, onShow }: BoardProps): ReactNode {
  const { t } = useTranslation("coach");
  const format = useFormat();
  const [page, setPage] = useState(1);
  const moves = useMoves();
  const dragged = useRef<Plan>(null);
  const focused = useRef<string>(null);
  const range = { from: monday, to: addDays(monday, (alone ? WEEKS_FOR_ONE : 1) * 7 - 1) };
  const days = daysFrom(monday, 7);
  const athleteIds = athletes.map(({ id }) => id);

  const handling: Handling = {
    ...moves,
    dragged,
    focused,
    placing,
    edit: onEdit,
    nudge(plan, by) {
      const date = addDays(plan.date, by);
      focused.current = plan.id;
      moves.put(plan, { athleteId: plan.athleteId, date });
      if (date < range.from || date > range.to) onShow(addDays(monday, Math.sign(by) * 7));
    },
  };

  if (athletes.length === 0) {
    return (
      <Panel>
        <Empty title={t("planner.nobody")} action={<Link to="/groups">{t("groups.title")}</Link>} />
      </Panel>
    );
  }
  const pages = Math.ceil(athletes.length / LANES);
  return (
    <>
      <div className={css.board} data-placing={!!placing.picked}>
        <div className={css.days}>
          <div>{!alone && t("planner.forAll", { count: athletes.length })}</div>
          {days.map((date) => (
            <div
              key={date}
              data-today={!alone && date === today()}
              {...(!alone && takesWorkouts(placing, { athleteIds, date }))}
            >
              {format.day(date, alone ? "weekday" : "numbered")}
              {!alone && (
                <AddPlan
                  label={t("planner.addForAll", { date: format.day(date, "long") })}
                  to={{ athleteIds, date }}
                  handling={handling}
                />
              )}
            </div>
          ))}
          <div>{t("planner.outlook")}</div>
        </div>
        {alone
          ? Array.from({ length: WEEKS_FOR_ONE }, (_, week) => addDays(monday, week * 7)).map((first) => (
              <Lane key={first} athlete={alone} monday={first} range={range} handling={handling} dated>
                {format.dayRange(first, addDays(first, 6))}
              </Lane>
            ))
          : athletes.slice((Math.min(page, pages) - 1) * LANES, page * LANES).map((athlete) => (
              <Lane key={athlete.id} athlete={athlete} monday={monday} range={range} handling={handling}>
                <Link to="/planner" search={{ who: athlete.id, week: monday }}>
                  {athlete.name}
                </Link>
              </Lane>
            ))}
      </div>
      {pages > 1 && (
        <Center>
          <Pagination
            total={pages}
            value={page}
            onChange={setPage}
            withControls={false}
            getItemProps={(number) => ({ "aria-label": t("planner.page", { number }) })}
          />
        </Center>
      )}
      <AddForAll athleteIds={athleteIds} date={today() >= range.from && today() <= range.to ? today() : monday} />
      <div id="planner-help" className={css.help}>
        <Note>{t("planner.help")}</Note>
      </div>
    </>
  );
}
