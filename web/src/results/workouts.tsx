import { Button, Checkbox } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { SPORTS } from "../../../src/vocabulary/sport.ts";
import { usePages } from "../api/queries.ts";
import { AthletePage, aboutAthlete, useAthlete } from "../athlete/athlete-page.tsx";
import { useFormat } from "../format/use-format.ts";
import { ActivityRow } from "../ui/activity-row.tsx";
import { AmountField } from "../ui/amount-field.tsx";
import { Panel, Rows } from "../ui/layout.tsx";
import { SearchField } from "../ui/search-field.tsx";
import { SportSelect } from "../ui/sport-select.tsx";
import { Empty, Loaded, More } from "../ui/states.tsx";
import { DateFields } from "./date-fields.tsx";
import { useNewBestMarks } from "./new-best-marks.tsx";
import css from "./results.module.css";
import { useView } from "./view.ts";

const AT_ONCE = 25;
const TYPING_MS = 250;

export default aboutAthlete(function Workouts(): ReactNode {
  const { t } = useTranslation(["results", "ui", "athlete"]);
  const format = useFormat();
  const { params } = useAthlete();
  const view = useView();
  // The address follows a moment later, which would move the caret of a field that read from it.
  const [typed, setTyped] = useState({
    name: view.text("name"),
    least: view.number("least") ?? "",
    most: view.number("most") ?? "",
  });
  const [{ name, least, most }] = useDebouncedValue(typed, TYPING_MS);
  function type(change: Partial<typeof typed>): void {
    setTyped({ ...typed, ...change });
    view.change(change);
  }

  const sport = view.oneOf("sport", SPORTS);
  const unit = format.distanceUnit(sport);
  const metres = (amount: number | string): number | undefined =>
    Number(amount) > 0 ? Number(amount) * unit.metres : undefined;
  const filter = {
    name: name.trim() || undefined,
    sport,
    from: view.date("from"),
    to: view.date("to"),
    minDistanceM: metres(least),
    maxDistanceM: metres(most),
  };
  const found = usePages(
    "GET /v1/athletes/{id}/activities",
    { params, query: { ...filter, limit: AT_ONCE } },
    { keepPrevious: true },
  );
  const markOf = useNewBestMarks(found.data ?? []);

  const chosen =
    view
      .text("chosen")
      .match(/[\w-]+/g)
      ?.slice(-2) ?? [];
  const toggle = (id: string): void =>
    view.change({
      chosen: (chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen.slice(0, 1), id]).join(","),
    });
  const filtered = Object.values(filter).some(Boolean);
  return (
    <AthletePage title={t("athlete:tab.workouts")}>
      <Panel>
        <search className={`${css.fields} ${css.filters}`}>
          <SearchField
            className={css.wide}
            label={t("ui:plan.name")}
            maxLength={200}
            value={typed.name}
            onChange={(name) => type({ name })}
          />
          <SportSelect
            className={css.wide}
            label={t("ui:plan.sport")}
            any={t("allSports")}
            value={sport ?? ""}
            onChange={({ currentTarget }) => view.change({ sport: currentTarget.value })}
          />
          {(["least", "most"] as const).map((end) => (
            <AmountField
              key={end}
              label={t(`find.${end}`)}
              unit={unit.label}
              allowDecimal={sport !== "swim"}
              value={typed[end]}
              onChange={(amount) => type({ [end]: amount })}
            />
          ))}
          <DateFields names={["from", "to"]} />
        </search>
      </Panel>
      <Panel title={t(filtered ? "find.found" : "find.latest")} note={t("find.note")}>
        <Loaded query={found} empty={<Empty icon={IconSearch} title={t(filtered ? "find.noMatch" : "find.none")} />}>
          {(items) => (
            <Rows>
              {items.map((activity) => {
                const label = t("find.choose", {
                  name: activity.name ?? t(`ui:sport.${activity.sport}`),
                  date: format.day(activity.localDate),
                });
                const choice = (
                  <Checkbox
                    className={css.choose}
                    aria-label={label}
                    checked={chosen.includes(activity.id)}
                    onChange={() => toggle(activity.id)}
                  />
                );
                return (
                  <ActivityRow key={activity.id} activity={activity} before={choice}>
                    {markOf(activity.id)}
                  </ActivityRow>
                );
              })}
            </Rows>
          )}
        </Loaded>
        <More of={found} />
      </Panel>
      {chosen.length > 0 && (
        <div className={css.chosen} role="status">
          {chosen.length === 2 ? (
            <Button component={Link} to={`/activities/${chosen[0]}/compare/${chosen[1]}`}>
              {t("find.compare")}
            </Button>
          ) : (
            t("find.oneMore")
          )}
          <Button variant="subtle" onClick={() => view.change({ chosen: "" })}>
            {t("ui:action.cancel")}
          </Button>
        </div>
      )}
    </AthletePage>
  );
});
