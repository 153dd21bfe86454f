import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { inBatches } from "../api/batches.ts";
import { useAction } from "../api/queries.ts";
import { Note } from "../ui/layout.tsx";
import { toast, toastError } from "../ui/toast.tsx";

/** Resolves with how many got one. */
export async function addForAll(
  everyone: string[],
  add: (athleteIds: string[]) => Promise<{ items: unknown[] }>,
): Promise<number> {
  let count = 0;
  for (const athleteIds of inBatches(everyone)) count += (await add(athleteIds)).items.length;
  return count;
}

export function ForAll({ athleteIds }: { athleteIds: string[] }): ReactNode {
  const { t } = useTranslation("season");
  return athleteIds.length > 1 && <Note>{t("forAll", { count: athleteIds.length })}</Note>;
}

export function DeleteEntry({ kind, id, onDone }: { kind: "race" | "mark"; id: string; onDone(): void }): ReactNode {
  const { t } = useTranslation(["season", "ui"]);
  const options = { params: { id } };
  const remove = useAction(() => api.call(`DELETE /v1/${kind}s/{id}`, options), {
    onDone() {
      const act = (): Promise<unknown> => api.call(`POST /v1/${kind}s/{id}/restore`, options);
      toast(t(`${kind}.deleted`), { label: t("ui:action.undo"), act });
      onDone();
    },
    onError: toastError,
  });
  return (
    <Button variant="subtle" color="red" px="xs" loading={remove.isPending} onClick={() => remove.mutate()}>
      {t("ui:action.delete")}
    </Button>
  );
}
