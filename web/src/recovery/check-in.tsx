import { Button, Switch, TextInput } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { BODY_PARTS, CHECK_IN_ITEMS, SIDES } from "../../../src/vocabulary/check-in.ts";
import { api } from "../api/api.ts";
import { useAction } from "../api/queries.ts";
import { aboutAthlete, useAthlete } from "../athlete/athlete-page.tsx";
import { useFormat } from "../format/use-format.ts";
import { Form, useForm } from "../ui/form.tsx";
import { Note, Page, Panel } from "../ui/layout.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { TurnOn } from "./consent.tsx";
import { type CheckIn, useRecoveryDays } from "./days.ts";
import css from "./recovery.module.css";
import { ANSWERS, useWords } from "./words.ts";

type Pain = NonNullable<CheckIn["pain"]>;

const NO_PLACE: Pain = { where: [], side: null, note: null };

/** Where the reminder leads. Four touches and Save, with nothing else on the screen. */
export default aboutAthlete(function CheckInPage(): ReactNode {
  const { t } = useTranslation("recovery");
  const format = useFormat();
  const { today, recovery } = useAthlete();
  const days = useRecoveryDays(7);
  return (
    <Page title={t("checkIn.question")} eyebrow={format.day(today, "long")} width="narrow">
      {recovery === "off" ? (
        <TurnOn />
      ) : (
        <Panel>
          <Loaded query={days}>
            {({ items }) => {
              const latest = items.findLast(({ checkIn }) => checkIn)?.checkIn ?? undefined;
              return <Questions key={`${today} ${latest?.id}`} latest={latest} seenBy={recovery} />;
            }}
          </Loaded>
        </Panel>
      )}
    </Page>
  );
});

function Questions({ latest, seenBy }: { latest: CheckIn | undefined; seenBy: "private" | "shared" }): ReactNode {
  const words = useWords();
  const { t } = words;
  const { t: ui } = useTranslation();
  const format = useFormat();
  const navigate = useNavigate();
  const { id, today } = useAthlete();
  const params = { id, date: today };
  const given = latest?.date === today ? latest : undefined;
  const { sleep = null, fatigue = null, stress = null, soreness = null, pain = null } = given ?? {};

  function leave(text: string): Promise<void> {
    toast(text);
    return navigate({ to: "/today" });
  }
  const form = useForm(
    { sleep, fatigue, stress, soreness, pain },
    ({ pain, ...answers }) => {
      const body = { ...answers, pain: pain && { ...pain, note: pain.note?.trim() || null } };
      return api.call("PUT /v1/athletes/{id}/check-ins/{date}", { params, body });
    },
    () => leave(t("checkIn.done")),
  );
  const remove = useAction(() => api.call("DELETE /v1/athletes/{id}/check-ins/{date}", { params }), {
    onDone: () => leave(t("checkIn.deleted")),
    onError: toastError,
  });
  const { values, set } = form;

  return (
    <Form form={form} wide>
      {CHECK_IN_ITEMS.map((item) => (
        <fieldset key={item} className={css.answers}>
          <legend>{t(`item.${item}`)}</legend>
          {ANSWERS.map((answer) => (
            <Choice key={answer} on={values[item] === answer} onChange={(on) => set({ [item]: on ? answer : null })}>
              {words.answer(item, answer)}
            </Choice>
          ))}
        </fieldset>
      ))}
      <Switch
        size="md"
        label={t("pain.hurts")}
        description={
          !given && latest?.pain && t("pain.still", { date: format.day(latest.date), where: words.place(latest.pain) })
        }
        checked={values.pain !== null}
        // A pain that goes on takes one touch.
        onChange={({ currentTarget: { checked } }) =>
          set({ pain: checked ? { ...(latest?.pain ?? NO_PLACE), note: pain?.note ?? null } : null })
        }
      />
      {values.pain && <Place pain={values.pain} error={form.field("pain").error} onChange={(pain) => set({ pain })} />}
      <Note>
        {t(`checkIn.seenBy.${seenBy}`)}{" "}
        {given && (
          <Button variant="subtle" color="red" size="compact-sm" onClick={() => remove.mutate()}>
            {ui("action.delete")}
          </Button>
        )}
      </Note>
    </Form>
  );
}

interface PlaceProps {
  pain: Pain;
  error: string | undefined;
  onChange(pain: Pain): void;
}

function Place({ pain, error, onChange }: PlaceProps): ReactNode {
  const { t } = useTranslation("recovery");
  const { where, side, note } = pain;
  return (
    <>
      <fieldset className={css.chips}>
        <legend>{t("pain.where")}</legend>
        {BODY_PARTS.map((part) => (
          <Choice
            key={part}
            on={where.includes(part)}
            onChange={(on) => onChange({ ...pain, where: on ? [...where, part] : where.filter((one) => one !== part) })}
          >
            {t(`part.${part}`)}
          </Choice>
        ))}
      </fieldset>
      <fieldset className={css.chips}>
        <legend>{t("pain.side")}</legend>
        {SIDES.map((one) => (
          <Choice key={one} on={side === one} onChange={(on) => onChange({ ...pain, side: on ? one : null })}>
            {t(`side.${one}`)}
          </Choice>
        ))}
      </fieldset>
      <TextInput
        label={t("pain.note")}
        description={t("pain.advice")}
        maxLength={200}
        value={note ?? ""}
        onChange={({ currentTarget }) => onChange({ ...pain, note: currentTarget.value })}
      />
      {error && <Notice tone="bad">{where.length === 0 ? t("pain.sayWhere") : error}</Notice>}
    </>
  );
}

/** A second touch takes it back. */
function Choice({ on, onChange, children }: { on: boolean; onChange(on: boolean): void; children: string }): ReactNode {
  return (
    <button type="button" aria-pressed={on} onClick={() => onChange(!on)}>
      {children}
    </button>
  );
}
