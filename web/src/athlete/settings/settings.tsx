import { Group, NativeSelect, Stack, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Push } from "../../account/push.tsx";
import { api } from "../../api/api.ts";
import { zoneChoices } from "../../format/time-zones.ts";
import { CalendarFeed } from "../../mail/calendar-feed.tsx";
import { RecoverySharing } from "../../recovery/consent.tsx";
import { AmountField } from "../../ui/amount-field.tsx";
import { Form, useForm } from "../../ui/form.tsx";
import { Columns, Note, Panel } from "../../ui/layout.tsx";
import { toast } from "../../ui/toast.tsx";
import { AthletePage, aboutAthlete, useAthlete, useInCharge } from "../athlete-page.tsx";
import { OwnData } from "./own-data.tsx";
import { Sharing } from "./sharing.tsx";

export default aboutAthlete(function Settings(): ReactNode {
  const { t } = useTranslation("athlete");
  const { own, params } = useAthlete();
  const inCharge = useInCharge();
  return (
    <AthletePage title={t("profile.pageTitle")}>
      <Columns>
        <Stack gap="var(--gap)">
          {own && <Push />}
          <Profile />
        </Stack>
        <Stack gap="var(--gap)">
          <Sharing />
          <CalendarFeed athleteId={params.id} />
          {own && <RecoverySharing />}
          {inCharge && <OwnData />}
        </Stack>
      </Columns>
    </AthletePage>
  );
});

function Profile(): ReactNode {
  const { t } = useTranslation(["athlete", "ui"]);
  const { name, timeZone, sex, birthYear, language, params, own, today } = useAthlete();
  const inCharge = useInCharge();
  const form = useForm(
    { name, timeZone, language, sex: sex ?? ("" as const), birthYear: birthYear ?? "" },
    (values, onlyChanged) => {
      // An account's name and language may have changed since this form opened.
      const body = {
        ...values,
        name: inCharge ? values.name : undefined,
        language: inCharge && !own ? values.language : undefined,
        sex: values.sex || null,
        birthYear: Number(values.birthYear) || null,
      };
      return api.call("PATCH /v1/athletes/{id}", { params, body: onlyChanged(body) });
    },
    () => toast(t("ui:state.saved")),
  );
  const born = form.field("birthYear");
  return (
    <Panel title={t("profile.details")}>
      <Form form={form}>
        <TextInput label={t("ui:plan.name")} required maxLength={200} disabled={!inCharge} {...form.field("name")} />
        <NativeSelect
          label={t("profile.timeZone")}
          description={t("profile.timeZoneNote")}
          data={zoneChoices(timeZone)}
          {...form.field("timeZone")}
        />
        <div>
          <Group grow align="flex-start" mb={6}>
            <AmountField
              label={t("profile.birthYear")}
              allowDecimal={false}
              {...born}
              error={born.error && t("thresholds.range", { min: 1900, max: today.slice(0, 4) })}
            />
            <NativeSelect
              label={t("profile.sex")}
              data={(["", "female", "male"] as const).map((value) => ({
                value,
                label: t(`profile.${value || "unsaid"}`),
              }))}
              {...form.field("sex")}
            />
          </Group>
          <Note>{t("profile.why")}</Note>
        </div>
        {!own && inCharge && (
          <NativeSelect
            label={t("profile.language")}
            data={[
              { value: "en", label: "English" },
              { value: "es", label: "Español" },
            ]}
            {...form.field("language")}
          />
        )}
      </Form>
    </Panel>
  );
}
