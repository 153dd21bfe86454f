import { Button, Checkbox, Radio, Stack } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { QUANTITIES } from "../../../src/vocabulary/recovery.ts";
import { api } from "../api/api.ts";
import { useAction, useApi } from "../api/queries.ts";
import { useAthlete } from "../athlete/athlete-page.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note, Panel } from "../ui/layout.tsx";
import { toast, toastError } from "../ui/toast.tsx";

interface Choice {
  recovery: "private" | "shared";
  weightShared: boolean;
}

/** What an athlete reads before anything is collected. */
export function TurnOn(): ReactNode {
  const { t } = useTranslation("recovery");
  const { params } = useAthlete();
  const [erasing, setErasing] = useState(false);
  const form = useForm<Choice, unknown>(
    { recovery: "private", weightShared: false },
    (body) => api.call("PATCH /v1/athletes/{id}", { params, body }),
    () => toast(t("consent.isOn")),
  );
  const kept = useApi("GET /v1/athletes/{id}/recovery/sources", { params }).data;
  const hasKept = kept && (kept.checkIns > 0 || QUANTITIES.some((quantity) => kept[quantity].available.length > 0));
  const erase = hasKept && (
    <Button variant="subtle" color="red" px="xs" onClick={() => setErasing(true)}>
      {t("consent.eraseKept")}
    </Button>
  );
  return (
    <Panel title={t("consent.title")}>
      <Form form={form} submit={t("consent.turnOn")} aside={erase}>
        <p>{t("consent.what")}</p>
        <p>{t("consent.nothingYet")}</p>
        <WhoSees choice={form.values} onChange={form.set} />
        <Note>{t("consent.changeLater")}</Note>
      </Form>
      {erasing && (
        <Confirm
          title={t("consent.eraseKept")}
          action={t("consent.erase")}
          onConfirm={() =>
            api.call("DELETE /v1/athletes/{id}/recovery", { params }).then(() => toast(t("consent.erased")))
          }
          onClose={() => setErasing(false)}
        >
          {t("consent.eraseNote")}
        </Confirm>
      )}
    </Panel>
  );
}

/** The athlete's standing choice. A change is saved at a touch. */
export function RecoverySharing(): ReactNode {
  const { t } = useTranslation(["recovery", "ui"]);
  const { params, recovery, weightShared, pathTo } = useAthlete();
  const [leaving, setLeaving] = useState(false);
  const change = useAction((body: Choice) => api.call("PATCH /v1/athletes/{id}", { params, body }), {
    onDone: () => toast(t("ui:state.saved")),
    onError: toastError,
  });
  const action =
    recovery === "off" ? (
      <Link to={pathTo("recovery")}>{t("consent.about")}</Link>
    ) : (
      <Button variant="default" onClick={() => setLeaving(true)}>
        {t("consent.turnOff")}
      </Button>
    );
  return (
    <Panel title={t("consent.title")} actions={action}>
      {recovery === "off" ? (
        <Note>{t("consent.offNote")}</Note>
      ) : (
        <WhoSees choice={change.isPending ? change.variables : { recovery, weightShared }} onChange={change.mutate} />
      )}
      {leaving && <TurnOff onClose={() => setLeaving(false)} />}
    </Panel>
  );
}

function WhoSees({ choice, onChange }: { choice: Choice; onChange(choice: Choice): void }): ReactNode {
  const { t } = useTranslation("recovery");
  return (
    <Stack gap="sm">
      <Radio.Group
        label={t("consent.who")}
        value={choice.recovery}
        onChange={(value) => onChange({ recovery: value === "shared" ? value : "private", weightShared: false })}
      >
        <Stack gap="sm" mt={4}>
          <Radio value="private" label={t("consent.private")} description={t("consent.privateNote")} />
          <Radio value="shared" label={t("consent.shared")} description={t("consent.sharedNote")} />
        </Stack>
      </Radio.Group>
      {choice.recovery === "shared" && (
        <Checkbox
          ml={32}
          label={t("consent.weight")}
          description={t("consent.weightNote")}
          checked={choice.weightShared}
          onChange={({ currentTarget }) => onChange({ ...choice, weightShared: currentTarget.checked })}
        />
      )}
    </Stack>
  );
}

function TurnOff({ onClose }: { onClose(): void }): ReactNode {
  const { t } = useTranslation("recovery");
  const { params } = useAthlete();
  const form = useForm(
    { stored: "keep" },
    async ({ stored }) => {
      // In this order, no night can arrive after the erasure.
      await api.call("PATCH /v1/athletes/{id}", { params, body: { recovery: "off" } });
      if (stored === "keep") return toast(t("consent.isOff"));
      // By now the page may have heard that recovery is off, and closed this form.
      await api.call("DELETE /v1/athletes/{id}/recovery", { params }).catch((error: unknown) => {
        toast(t("consent.notErased"));
        throw error;
      });
      toast(t("consent.erased"));
    },
    onClose,
  );
  const erases = form.values.stored === "erase";
  return (
    <Dialog title={t("consent.offTitle")} onClose={onClose}>
      <Form
        form={form}
        submit={t(erases ? "consent.offAndErase" : "consent.turnOff")}
        danger={erases}
        onCancel={onClose}
      >
        <p>{t("consent.offWhat")}</p>
        <Radio.Group label={t("consent.stored")} {...form.field("stored")}>
          <Stack gap="sm" mt={4}>
            <Radio value="keep" label={t("consent.keep")} description={t("consent.keepNote")} />
            <Radio value="erase" label={t("consent.erase")} description={t("consent.eraseNote")} />
          </Stack>
        </Radio.Group>
      </Form>
    </Dialog>
  );
}
