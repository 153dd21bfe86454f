import { Button, Group, Stack } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { DurationField } from "../../activity/duration-field.tsx";
import { thresholdText } from "../../activity/measures.ts";
import { api, type ItemOf } from "../../api/api.ts";
import { useAction, useAll } from "../../api/queries.ts";
import { useFormat } from "../../format/use-format.ts";
import { AmountField } from "../../ui/amount-field.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { explain } from "../../ui/explain.ts";
import { Form } from "../../ui/form.tsx";
import { Note, Panel, Row, Rows } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { useAthlete } from "../athlete-page.tsx";
import { amendEntry } from "./entries.ts";

type Suggestion = ItemOf<"GET /v1/athletes/{id}/threshold-suggestions">;
type Test = "race" | "swimTest";

export function Suggestions(): ReactNode {
  const { t } = useTranslation("athlete");
  const { params } = useAthlete();
  const suggestions = useAll("GET /v1/athletes/{id}/threshold-suggestions", { params });
  const [test, setTest] = useState<Test | null>(null);
  return (
    <Panel title={t("suggestions.title")} note={t("suggestions.note")}>
      <Loaded query={suggestions} empty={<Note>{t("suggestions.none")}</Note>}>
        {(items) => (
          <Rows>
            {items.map((suggestion) => (
              <SuggestionRow key={suggestion.field + suggestion.basis} suggestion={suggestion} />
            ))}
          </Rows>
        )}
      </Loaded>
      <Group gap="xs" mt="md">
        {(["race", "swimTest"] as const).map((kind) => (
          <Button key={kind} variant="default" onClick={() => setTest(kind)}>
            {t(`suggestions.from.${kind}`)}
          </Button>
        ))}
      </Group>
      {test && <FromTest test={test} onClose={() => setTest(null)} />}
    </Panel>
  );
}

function SuggestionRow({ suggestion, onAccepted }: { suggestion: Suggestion; onAccepted?(): void }): ReactNode {
  const { t } = useTranslation(["athlete", "activity"]);
  const format = useFormat();
  const { id, today } = useAthlete();
  const { field, value, basis, seenIn } = suggestion;
  const accept = useAction(() => amendEntry(id, today, { [field]: value }), {
    onError: toastError,
    onDone() {
      toast(t("thresholds.saved"));
      onAccepted?.();
    },
  });
  return (
    <Row
      title={`${t(`activity:threshold.${field}`)}: ${thresholdText(field, value, format)}`}
      actions={
        <Button variant="light" loading={accept.isPending} onClick={() => accept.mutate()}>
          {t("suggestions.accept")}
        </Button>
      }
    >
      <Note>
        {t(`suggestions.basis.${basis}`)}{" "}
        {seenIn && <Link to={`/activities/${seenIn.activityId}`}>{format.day(seenIn.date, "dated")}</Link>}
      </Note>
    </Row>
  );
}

function FromTest({ test, onClose }: { test: Test; onClose(): void }): ReactNode {
  const { t } = useTranslation(["athlete", "activity"]);
  const unit = useFormat().distanceUnit("run");
  const [typed, setTyped] = useState<Record<string, number | string>>({});
  const amount = (name: string): number => Number(typed[name] ?? 0);
  const ask = useAction(() =>
    test === "race"
      ? api.call("GET /v1/threshold-suggestions/race", {
          query: { distanceM: amount("distance") * unit.metres, timeS: amount("time") },
        })
      : api.call("GET /v1/threshold-suggestions/swim-test", {
          query: { time400S: amount("400"), time200S: amount("200") },
        }),
  );
  const field = (name: string): { value: number | string; onChange(value: number | string): void } => ({
    value: typed[name] ?? "",
    onChange(value) {
      setTyped({ ...typed, [name]: value });
      ask.reset();
    },
  });
  const failure = ask.error && explain(ask.error);
  return (
    <Dialog title={t(`suggestions.from.${test}`)} onClose={onClose}>
      <Stack>
        <Form
          form={{ submit: () => ask.mutate(), pending: ask.isPending, failure }}
          submit={t("suggestions.work")}
          onCancel={onClose}
        >
          <Note>{t(`suggestions.how.${test}`)}</Note>
          {test === "race" ? (
            <>
              <AmountField
                label={t("activity:measure.distance")}
                unit={unit.label}
                data-autofocus
                {...field("distance")}
              />
              <DurationField label={t("activity:measure.time")} hours {...field("time")} />
            </>
          ) : (
            ["400", "200"].map((metres) => <DurationField key={metres} label={`${metres} m`} {...field(metres)} />)
          )}
        </Form>
        <div aria-live="polite">
          {ask.data && (
            <Rows>
              <SuggestionRow suggestion={ask.data} onAccepted={onClose} />
            </Rows>
          )}
        </div>
      </Stack>
    </Dialog>
  );
}
