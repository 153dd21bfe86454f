import { Button, Group, NativeSelect, SegmentedControl, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf } from "../api/api.ts";
import { useAll } from "../api/queries.ts";
import { Members } from "../coach/members.tsx";
import { choicesOf, type Team } from "../coach/planner/team.tsx";
import { addDays, daysBetween, isDate, mondayOf, today } from "../format/days.ts";
import { useFormat } from "../format/use-format.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Form } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";
import { Notice } from "../ui/states.tsx";
import { type BulkChange, useChangeForm } from "./bulk/outcome.ts";
import { Preview } from "./bulk/preview.tsx";
import type { Programme } from "./layout.ts";

const ANCHORS = ["startDate", "endDate"] as const;
const ON_CLASH = ["add", "replace", "skip"] as const;

interface Values extends Record<(typeof ANCHORS)[number], string> {
  athleteIds: string[];
  /** Chosen by name, and with all of its members still ticked. */
  groupId: string;
  anchor: (typeof ANCHORS)[number];
  onClash: (typeof ON_CLASH)[number];
}

interface SharedRace {
  key: string;
  date: string;
  name: string;
  athleteIds: string[];
}

/** Each athlete has a race of their own, so those of one name on one day are taken to be the same. */
function distinct(races: ItemOf<"GET /v1/races">[]): SharedRace[] {
  const found = new Map<string, SharedRace>();
  for (const { date, name, athleteId } of races) {
    const key = `${date} ${name.toLowerCase()}`;
    const race = found.get(key) ?? { key, date, name, athleteIds: [] };
    found.set(key, { ...race, athleteIds: [...new Set([...race.athleteIds, athleteId])] });
  }
  return [...found.values()];
}

export function Assign({ programme, team, onClose }: { programme: Programme; team: Team; onClose(): void }): ReactNode {
  const { t } = useTranslation("programmes");
  const format = useFormat();
  const races = distinct(useAll("GET /v1/races", { query: { from: today() } }).data ?? []);
  const { firstWeekday } = programme;
  /** The latest day up to this one that the programme is meant to start on. */
  const startUpTo = (date: string): string => addDays(mondayOf(addDays(date, 1 - firstWeekday)), firstWeekday - 1);
  const first = startUpTo(addDays(today(), 6));
  const initial: Values = {
    athleteIds: [],
    groupId: "",
    anchor: "startDate",
    startDate: first,
    endDate: addDays(first, programme.days - 1),
    onClash: "add",
  };
  const send = ({ athleteIds, groupId, anchor, onClash, ...dates }: Values, preview: boolean): Promise<BulkChange> =>
    api.call("POST /v1/programmes/{id}/assignments", {
      params: { id: programme.id },
      query: { preview },
      body: { ...(groupId ? { groupId } : { athleteIds }), onClash, [anchor]: dates[anchor] },
    });
  const form = useChangeForm(initial, send, onClose);
  const { values } = form;
  const { anchor, athleteIds } = values;
  const date = values[anchor];
  const start = isDate(date) ? addDays(date, anchor === "endDate" ? 1 - programme.days : 0) : null;
  const toWeekday = start ? daysBetween(start, startUpTo(addDays(start, 3))) : 0;
  const race = races.find((one) => one.date === date);

  function chooseRace(key: string): void {
    const chosen = races.find((one) => one.key === key);
    if (chosen)
      form.set({
        endDate: chosen.date,
        ...(athleteIds.length === 0 && { athleteIds: chosen.athleteIds, groupId: "" }),
      });
  }

  return (
    <Dialog title={t("assign.title", { name: programme.name })} onClose={onClose} wide>
      <Form form={form} submit={t("assign.submit")} onCancel={onClose}>
        <SegmentedControl
          aria-label={t("assign.anchor")}
          data={ANCHORS.map((value) => ({ value, label: t(`assign.by.${value}`) }))}
          value={anchor}
          onChange={form.field("anchor").onChange}
        />
        <div>
          <Group grow align="flex-start" mb={6}>
            {anchor === "endDate" && races.length > 0 && (
              <NativeSelect
                label={t("assign.race")}
                data={[
                  { value: "", label: "" },
                  ...races.map(({ key, name, date }) => ({
                    value: key,
                    label: `${name}, ${format.day(date, "short")}`,
                  })),
                ]}
                value={race?.key ?? ""}
                onChange={(event) => chooseRace(event.currentTarget.value)}
              />
            )}
            <TextInput type="date" label={t(`assign.${anchor}`)} required {...form.field(anchor)} />
          </Group>
          {start && (
            <Note>
              {t("assign.span", {
                from: format.day(start, "medium"),
                to: format.day(addDays(start, programme.days - 1), "medium"),
              })}
            </Note>
          )}
        </div>
        {start && toWeekday !== 0 && (
          <Notice>
            {t("assign.otherWeekday", { date: format.day(start, "long") })}{" "}
            <Button
              variant="default"
              size="compact-sm"
              onClick={() => form.set({ [anchor]: addDays(date, toWeekday) })}
            >
              {t("assign.keepWeekdays")}
            </Button>
          </Notice>
        )}
        {team.groups.length > 0 && (
          <NativeSelect
            label={t("assign.group")}
            data={[{ value: "", label: "" }, ...choicesOf(team.groups)]}
            description={values.groupId && t("assign.groupNote")}
            value={values.groupId}
            onChange={({ currentTarget: { value } }) =>
              form.set({ groupId: value, athleteIds: team.groups.find(({ id }) => id === value)?.athleteIds ?? [] })
            }
          />
        )}
        <Members
          label={t("assign.athletes")}
          athletes={team.athletes}
          chosen={athleteIds}
          onChange={(athleteIds) => form.set({ athleteIds, groupId: "" })}
        />
        {form.field("athleteIds").error && <Notice tone="bad">{form.field("athleteIds").error}</Notice>}
        <NativeSelect
          label={t("assign.onClash")}
          data={ON_CLASH.map((value) => ({ value, label: t(`assign.clash.${value}`) }))}
          {...form.field("onClash")}
        />
        {start && athleteIds.length > 0 && (
          <Preview of={{ ...values, id: programme.id }} ask={() => send(values, true)} athletes={team.athletes} />
        )}
      </Form>
    </Dialog>
  );
}
