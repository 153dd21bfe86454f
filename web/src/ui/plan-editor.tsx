import { Anchor, Button, Group, TextInput } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import i18next from "i18next";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type BodyOf, type ItemOf } from "../api/api.ts";
import { inBatches } from "../api/batches.ts";
import { useAction } from "../api/queries.ts";
import { useMe } from "../api/session.ts";
import { PlanComments } from "../comments/plan-comments.tsx";
import { currentFormat, useFormat } from "../format/use-format.ts";
import type { ForAll } from "../programmes/bulk/for-all.tsx";
import { PlanSending } from "../sending/plan-sending.tsx";
import { ComplianceBadge } from "./badges.tsx";
import { Dialog } from "./dialog.tsx";
import { Form, type OnlyChanged, useForm } from "./form.tsx";
import { askedIn, PlanFields, typedOf } from "./plan-fields.tsx";
import { toast, toastError } from "./toast.tsx";

const ForAllChoice = lazy(() => import("../programmes/bulk/for-all.tsx"));

export type Plan = ItemOf<"GET /v1/plans">;
type PlanInput = BodyOf<"POST /v1/athletes/{id}/plans">;

/** A plan to change, or whom and when a new one is for. */
export type PlanTarget = Plan | { athleteIds: string[]; date: string };

interface PlanEditorProps {
  target: PlanTarget;
  onClose(): void;
  /** Whom the plan is for. It is not shown while the change is for everyone. */
  children?: ReactNode;
}

export async function assignPlan(everyone: string[], plan: PlanInput): Promise<Plan[]> {
  const plans: Plan[] = [];
  for (const athleteIds of inBatches(everyone)) {
    plans.push(...(await api.call("POST /v1/plans", { body: { ...plan, athleteIds } })).items);
  }
  return plans;
}

export function plannedSentence(plans: Plan[], date: string): string {
  const count = plans.filter(({ missing }) => missing.length > 0).length;
  return [i18next.t("plan.plannedFor", { date }), count > 0 ? i18next.t("plan.missingFor", { count }) : []]
    .flat()
    .join(" ");
}

/** A plan pairs with a workout of its own day, so a move can undo that it was done. */
export function toastMoved(before: Plan, after: Plan): void {
  const date = currentFormat().day(after.date, "long");
  const unlinked = before.link && before.link.activityId !== after.link?.activityId;
  toast(i18next.t(unlinked ? "plan.movedAndUnlinked" : "plan.moved", { date }), {
    label: i18next.t("action.undo"),
    act: () => api.call("PATCH /v1/plans/{id}", { params: { id: after.id }, body: { date: before.date } }),
  });
}

export function PlanEditor({ target, onClose, children }: PlanEditorProps): ReactNode {
  const { t } = useTranslation();
  const format = useFormat();
  const plan = "id" in target ? target : undefined;
  const initial = { ...typedOf(plan, format), date: target.date };
  const isCoach = useMe().roles.includes("coach");
  const [forAll, setForAll] = useState<{ send: ForAll } | null>(null);

  async function save(values: typeof initial, onlyChanged: OnlyChanged<typeof initial>): Promise<void> {
    const body = { ...askedIn(values, format), date: values.date };
    if (forAll) return forAll.send(onlyChanged(body));
    if ("id" in target) {
      const saved = await api.call("PATCH /v1/plans/{id}", { params: { id: target.id }, body: onlyChanged(body) });
      if (values.date !== target.date) toastMoved(target, saved);
      return;
    }
    const plans = await assignPlan(target.athleteIds, body);
    // It may be off the screen.
    if (values.date !== target.date || plans.some(({ missing }) => missing.length > 0)) {
      toast(plannedSentence(plans, format.day(values.date, "long")));
    }
  }

  const form = useForm(initial, save, onClose);

  const [athleteId, ...others] = "id" in target ? [target.athleteId] : target.athleteIds;
  const doer = athleteId && others.length === 0 ? { athleteId, date: form.values.date } : undefined;
  const aside = (
    <>
      {plan && <DeletePlan plan={plan} forAll={forAll?.send} onDone={onClose} />}
      {form.values.workout.trim() && <AddToLibrary {...form.values} />}
    </>
  );

  return (
    <Dialog title={t(plan ? "plan.edit" : "plan.create")} onClose={onClose} wide>
      <Form form={form} onCancel={onClose} aside={aside}>
        {!forAll && children}
        {plan && plan.status !== "planned" && <Outcome plan={plan} onUnlinked={onClose} />}
        <PlanFields form={form} doer={doer}>
          <TextInput type="date" label={t("plan.date")} required {...form.field("date")} />
        </PlanFields>
        <Suspense>
          {plan?.origin && isCoach && <ForAllChoice plan={plan} checked={!!forAll} onChange={setForAll} />}
        </Suspense>
      </Form>
      {plan && <PlanSending plan={plan} />}
      <Suspense>{plan && <PlanComments planId={plan.id} />}</Suspense>
    </Dialog>
  );
}

function AddToLibrary({
  name,
  sport,
  notes,
  workout,
}: Record<"name" | "notes" | "workout", string> & Pick<PlanInput, "sport">): ReactNode {
  const { t } = useTranslation();
  const body = { name: name.trim() || t(`sport.${sport}`), sport, notes: notes.trim() || null, workout };
  const add = useAction(() => api.call("POST /v1/library", { body }), {
    onError: toastError,
    onDone: () => toast(t("plan.inLibrary")),
  });
  if (!useMe().roles.includes("coach")) return null;
  return (
    <Button variant="subtle" px="xs" loading={add.isPending} onClick={() => add.mutate()}>
      {t("plan.toLibrary")}
    </Button>
  );
}

function DeletePlan({ plan, forAll, onDone }: { plan: Plan; forAll: ForAll | undefined; onDone(): void }): ReactNode {
  const { t } = useTranslation();
  const params = { id: plan.id };
  async function removeOne(): Promise<void> {
    await api.call("DELETE /v1/plans/{id}", { params });
    toast(t("plan.deleted"), {
      label: t("action.undo"),
      act: () => api.call("POST /v1/plans/{id}/restore", { params }),
    });
  }
  const remove = useAction(() => (forAll ? forAll(null) : removeOne()), { onError: toastError, onDone });
  return (
    <Button variant="subtle" color="red" px="xs" loading={remove.isPending} onClick={() => remove.mutate()}>
      {t("action.delete")}
    </Button>
  );
}

function Outcome({ plan, onUnlinked }: { plan: Plan; onUnlinked(): void }): ReactNode {
  const { t } = useTranslation();
  const unlink = useAction(() => api.call("DELETE /v1/plans/{id}/link", { params: { id: plan.id } }), {
    onError: toastError,
    onDone: onUnlinked,
  });
  return (
    <Group gap="sm">
      <ComplianceBadge status={plan.status} />
      {plan.link && (
        <>
          <Anchor component={Link} to={`/activities/${plan.link.activityId}`} size="sm" underline="always">
            {t("plan.openActivity")}
          </Anchor>
          <Button
            variant="subtle"
            size="compact-sm"
            ml="auto"
            loading={unlink.isPending}
            onClick={() => unlink.mutate()}
          >
            {t("plan.unlink")}
          </Button>
        </>
      )}
    </Group>
  );
}
