import { Anchor, Checkbox } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api, type BodyOf, type ItemOf } from "../../api/api.ts";
import { useApi } from "../../api/queries.ts";
import { Note } from "../../ui/layout.tsx";
import { toastChange } from "./outcome.ts";

/** Changes the workout for everyone, or with null withdraws it. */
export type ForAll = (changes: BodyOf<"PATCH /v1/plans/{id}/all"> | null) => Promise<void>;

interface ForAllProps {
  plan: ItemOf<"GET /v1/plans">;
  checked: boolean;
  /** Gives the editor what to save with, in place of changing this plan alone. */
  onChange(forAll: { send: ForAll } | null): void;
}

/** In the editor of a plan that was given to several athletes. */
export default function ForAllChoice({ plan, checked, onChange }: ForAllProps): ReactNode {
  const { t } = useTranslation("programmes");
  const id = plan.origin?.programmeId ?? "";
  // It is not found if it has been deleted, or is another coach's.
  const programme = useApi("GET /v1/programmes/{id}", { params: { id } }, { enabled: id !== "" });
  const params = { id: plan.id };
  const send: ForAll = async (body) =>
    toastChange(
      await (body
        ? api.call("PATCH /v1/plans/{id}/all", { params, body })
        : api.call("DELETE /v1/plans/{id}/all", { params })),
    );

  if (plan.origin?.adjusted) return <Note>{t("forAll.adjusted")}</Note>;
  if (plan.status !== "planned" || programme.isLoading) return null;
  if (programme.data) {
    return (
      <Note>
        {t("forAll.ofProgramme")}{" "}
        <Anchor component={Link} to={`/programmes/${id}`} inherit underline="always">
          {programme.data.name}
        </Anchor>
      </Note>
    );
  }
  return (
    <Checkbox
      label={t("forAll.label")}
      description={t("forAll.note")}
      checked={checked}
      onChange={(event) => onChange(event.currentTarget.checked ? { send } : null)}
    />
  );
}
